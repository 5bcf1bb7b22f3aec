"""The expected values are derived from the definitions, without statsmodels or prince."""

import math

import numpy as np
import pandas as pd
import pytest

from antecede.reports.studies.statistics import (
    ContingencyTable,
    InsufficientDataError,
    compute_spearman,
    run_anova,
)


def run_on_cells(cells):
    rows = [(*key, value) for key, values in cells.items() for value in values]
    frame = pd.DataFrame(rows)
    factors = frame.iloc[:, :-1].set_axis(["language", "register"][: frame.shape[1] - 1], axis=1)
    return run_anova(frame.iloc[:, -1].astype(float), factors)


def test_balanced_two_way_anova():
    # Cell means 2, 6, 4 and 12 give sums of squares of 32, 72 and 8, and 8 within the cells.
    cells = {("a", "x"): [1, 3], ("a", "y"): [5, 7], ("b", "x"): [3, 5], ("b", "y"): [11, 13]}
    effects, caveats = run_on_cells(cells)
    assert [effect.term for effect in effects] == ["language", "register", "language × register"]
    assert [effect.f for effect in effects] == pytest.approx([16, 36, 4])
    assert [e.eta_squared for e in effects] == pytest.approx([32 / 120, 72 / 120, 8 / 120])
    sine = 4 / math.sqrt(4 + 16)  # F(1, 4) is the square of Student's t, which has a closed form
    assert effects[0].p == pytest.approx(1 - sine * (3 - sine**2) / 2)
    assert not caveats


def test_unbalanced_anova_has_type_two_sums():
    cells = {("a", "x"): [1, 3, 4], ("a", "y"): [5, 8], ("b", "x"): [3, 5], ("b", "y"): [9, 13, 7]}
    rows = [(1, a == "b", b == "y", v) for (a, b), values in cells.items() for v in values]
    data = np.array(rows, float)

    def compute_residual_sum(*columns):
        return np.linalg.lstsq(data[:, columns], data[:, 3])[1][0]

    language = compute_residual_sum(0, 2) - compute_residual_sum(0, 1, 2)
    assert run_on_cells(cells)[0][0].eta_squared == pytest.approx(
        language / compute_residual_sum(0)
    )


def test_anova_reports_dropped_groups_and_interactions():
    cells = {("a", "x"): [1, 2], ("a", "y"): [5, 7], ("b", "x"): [3, 5], ("b", "y"): [9]}
    effects, caveats = run_on_cells(cells)
    assert [effect.term for effect in effects] == ["language", "register"]
    assert "too small to test (b, y)" in caveats[0]
    assert "not every language" in caveats[1]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({("a",): [1], ("b",): [2, 3]}, "two groups"),
        ({("a",): [None, None], ("b",): [None, None]}, "two groups"),
        ({("a",): [1, 1], ("b",): [2, 2]}, "do not vary"),
        ({("a", "x"): [1, 2], ("b", "y"): [2, 4]}, "follows from"),
    ],
)
def test_anova_rejects_insufficient_data(cells, reason):
    with pytest.raises(InsufficientDataError, match=reason):
        run_on_cells(cells)


def test_two_by_two_table():
    table = ContingencyTable(pd.DataFrame([[30, 10, 0], [10, 30, 0]]))  # 20 are expected everywhere
    assert table.compute_residuals().iloc[0].tolist() == pytest.approx([5**0.5, -(5**0.5)])
    assert table.compute_chi_squared() == pytest.approx((20, 1, math.erfc(10**0.5)))
    assert table.compute_associations().iloc[0].tolist() == pytest.approx([math.log2(1.5), -1])
    assert table.compute_distances().iloc[0, 1] == pytest.approx(0.5**2 / 0.5 * 2)
    with pytest.raises(InsufficientDataError, match="three groups"):
        table.compute_correspondence()
    with pytest.raises(InsufficientDataError, match="fewer than 5"):
        ContingencyTable(pd.DataFrame([[3, 1], [1, 3]])).compute_chi_squared()


def test_correspondence_analysis_is_the_singular_value_decomposition():
    counts = np.array([[40, 5, 9, 3], [12, 30, 4, 8], [6, 11, 25, 2], [9, 9, 9, 20]])
    proportions = counts / counts.sum()
    expected = np.outer(proportions.sum(1), proportions.sum(0))
    left, values, right = np.linalg.svd((proportions - expected) / expected**0.5)
    rows, columns, inertia = ContingencyTable(pd.DataFrame(counts)).compute_correspondence()
    for actual, vectors, masses in (
        (rows, left, proportions.sum(1)),
        (columns, right.T, proportions.sum(0)),
    ):
        coordinates = (vectors * values)[:, :2] / masses[:, None] ** 0.5
        assert abs(actual.to_numpy()) == pytest.approx(abs(coordinates))
    assert inertia == pytest.approx(100 * values[:2] ** 2 / (values**2).sum())


def test_spearman():
    pairs = [(1, 2), (2, 1), (3, 40), (4, 30), (5, 50)]
    assert compute_spearman(pairs)[0] == pytest.approx(1 - 6 * 4 / (5 * 24))
    with pytest.raises(InsufficientDataError, match="no variation"):
        compute_spearman([(n, 0) for n in range(9)])
