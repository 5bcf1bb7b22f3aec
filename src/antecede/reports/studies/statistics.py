"""Statistical tests on data frames. Each raises `InsufficientDataError` if it does not apply."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
import prince
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.contingency_tables import Table

from antecede.formats.wording import shortened


class InsufficientDataError(Exception):
    """The data do not meet the requirements of a test. The message is shown in the report."""


class Effect(NamedTuple):
    term: str
    df: int
    residual_df: int
    f: float
    p: float
    eta_squared: float


def run_anova(values: pd.Series, factors: pd.DataFrame) -> tuple[list[Effect], list[str]]:
    """Run a type II ANOVA with two-way interactions; return its effects and any caveats."""
    factors, caveats = factors[values.notna()], []
    groups = pd.Series([", ".join(row) for row in factors.to_numpy()], factors.index, dtype=object)
    is_singleton = ~groups.duplicated(keep=False)
    if is_singleton.any():
        names = shortened("; ".join(groups[is_singleton]), 120)
        caveats.append(f"a group of one document is too small to test ({names})")
    data = factors[~is_singleton].set_axis([f"x{n}" for n in range(factors.shape[1])], axis=1)
    factor_names = {
        column: name
        for column, name in zip(data, factors, strict=True)
        if data[column].nunique() > 1
    }
    if not factor_names:
        raise InsufficientDataError(
            "it takes two groups that each have two documents with such chains"
        )
    caveats += [f"{name} has one value" for name in factors if name not in factor_names.values()]
    data["y"] = values
    if data.groupby(list(factor_names))["y"].std().max() < 1e-9:
        raise InsufficientDataError("the values do not vary within any group")
    terms = list(factor_names)
    for a, b in combinations(factor_names, 2):
        if pd.crosstab(data[a], data[b]).to_numpy().all():
            terms.append(f"{a}:{b}")
        else:
            caveats.append(f"not every {factor_names[a]} occurs with every {factor_names[b]}")
    model = ols(f"y ~ {' + '.join(terms)}", data)
    if np.linalg.matrix_rank(model.exog) < model.exog.shape[1]:
        raise InsufficientDataError("one factor follows from the others; group by fewer")
    fit = model.fit()
    return [
        Effect(
            " × ".join(factor_names[column] for column in term.split(":")),
            int(row["df"]),
            int(fit.df_resid),
            float(row["F"]),
            float(row["PR(>F)"]),
            float(row["sum_sq"] / fit.centered_tss),
        )
        for term, row in anova_lm(fit, typ=2).loc[terms].iterrows()
    ], caveats


def compute_spearman(pairs: Sequence[tuple[int, int]]) -> tuple[float, float]:
    if len(pairs) < 5:
        raise InsufficientDataError("too few")
    if any(len(set(values)) < 2 for values in zip(*pairs, strict=True)):
        raise InsufficientDataError("no variation")
    rho, p = spearmanr(*zip(*pairs, strict=True))
    return float(rho), float(p)


class ContingencyTable:
    """A table of groups by features. Rows and columns that sum to 0 are dropped."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.observed = table.loc[table.sum(axis=1) > 0, table.sum() > 0].astype(float)
        if min(self.observed.shape) < 2:
            raise InsufficientDataError("it takes two groups with chains, and two features")
        self._fit = Table(self.observed, shift_zeros=False)

    def compute_residuals(self) -> pd.DataFrame:
        return self._fit.resid_pearson

    def compute_chi_squared(self) -> tuple[float, int, float]:
        expected = self._fit.fittedvalues.to_numpy()
        if (expected < 5).mean() > 0.2 or expected.min() < 1:  # Cochran's rule
            raise InsufficientDataError("too many cells are expected to hold fewer than 5")
        result = self._fit.test_nominal_association()
        return float(result.statistic), int(result.df), float(result.pvalue)

    def compute_associations(self) -> pd.DataFrame:
        return np.log2(self.observed.where(self.observed > 0) / self._fit.fittedvalues)

    def compute_distances(self) -> pd.DataFrame:
        """Return the squared chi-square distances between the row profiles."""
        table = self.observed
        profiles, masses = table.div(table.sum(axis=1), axis=0), table.sum() / table.sum().sum()
        distances = cdist(profiles, profiles, "sqeuclidean", w=1 / masses.to_numpy())
        return pd.DataFrame(distances, table.index, table.index)

    def compute_correspondence(self) -> tuple[pd.DataFrame, pd.DataFrame, list[float]]:
        """Return the principal coordinates of rows and columns, and the percentages of inertia."""
        if min(self.observed.shape) < 3:
            raise InsufficientDataError("two dimensions take three groups with chains")
        if np.linalg.matrix_rank(self.compute_residuals().to_numpy(), 1e-9) < 2:
            raise InsufficientDataError("the groups differ in fewer than two dimensions")
        fit = prince.CA(engine="scipy").fit(self.observed)
        inertia = [float(percent) for percent in fit.percentage_of_variance_]
        return fit.row_coordinates(self.observed), fit.column_coordinates(self.observed), inertia
