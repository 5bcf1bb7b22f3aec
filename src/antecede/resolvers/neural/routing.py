"""Tell each document's language, and choose the model that knows it."""

from collections.abc import Callable
from functools import cache

from antecede.document import Document
from antecede.errors import AntecedeError, LanguageError, warn
from antecede.languages import Language, language_codes
from antecede.languages.detection import (
    detect_language,
    get_language,
    language_code,
    language_name,
)
from antecede.resolvers.neural.model import Model


class Router:
    """`other` loads the model for the languages that `model` does not know, if there is one."""

    def __init__(self, model: Model, other: Callable[[], Model] | None, lang: str | None) -> None:
        self._model, self._load_other, self._lang = model, other and cache(other), lang
        self._is_multilingual = bool(other or model.config.other_languages)
        self._get_route = cache(self._build_route)
        code = language_code(lang) if lang else model.config.language
        if not self._is_multilingual and code != model.config.language:
            raise LanguageError(
                f"the model {model.config.name} knows only "
                f"{language_name(model.config.language)}, not {language_name(code)}"
            )

    def __call__(self, document: Document) -> tuple[Model, Language]:
        """Return the model and pack for `document`; an error concerns that document alone."""
        primary, stated = self._model.config.language, self._lang or document.language
        if stated:
            code = language_code(stated)
        else:
            # A model for one language other than English expects that, whatever the batch is.
            expects_primary = not self._is_multilingual and primary != "en"
            expected = primary if expects_primary else document.language_hint
            code = detect_language(document.text, language_codes(), expected)
        finding = f"this {'is' if stated else 'looks like'} {language_name(code)}"
        if code == primary or (self._is_multilingual and (self._lang or code in language_codes())):
            try:
                return self._get_route(code)
            except LanguageError:
                raise
            except AntecedeError as error:  # the other model is not installed or downloaded
                raise LanguageError(f"{finding}: {error}", document.id) from error
        if self._is_multilingual:
            problem = "has not been trained on it; to try all the same"
        else:
            problem = f"knows only {language_name(primary)}; to read it as that all the same"
            code = primary
        advice = f"pass --lang {code} (in Python, lang={code!r})"
        raise LanguageError(f"{finding}, and the model {problem}, {advice}", document.id)

    def _build_route(self, code: str) -> tuple[Model, Language]:
        if code not in language_codes() and not (code.isalpha() and 2 <= len(code) <= 3):
            raise LanguageError(f"{code!r} is no language code, such as en or de")
        is_known = code in self._model.config.languages
        model = self._load_other() if self._load_other and not is_known else self._model
        if code not in model.config.languages:
            warn(f"the model {model.config.name} has not been trained on {language_name(code)}")
        return model, get_language(code)
