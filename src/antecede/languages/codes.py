"""Language codes, names and their aliases."""

import re

from antecede.languages import language_codes, load_language

_NAMES = {
    "ar": "Arabic", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek", "en": "English",
    "es": "Spanish", "eu": "Basque", "fi": "Finnish", "fr": "French", "he": "Hebrew", "hi": "Hindi",
    "hu": "Hungarian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch",
    "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ru": "Russian", "sv": "Swedish",
    "ta": "Tamil", "tr": "Turkish", "uk": "Ukrainian", "zh": "Chinese",
    "af": "Afrikaans", "bg": "Bulgarian", "bn": "Bengali", "ca": "Catalan", "et": "Estonian",
    "fa": "Persian", "gl": "Galician", "hr": "Croatian", "id": "Indonesian", "la": "Latin",
    "lt": "Lithuanian", "lv": "Latvian", "nn": "Nynorsk", "ro": "Romanian", "sk": "Slovak",
    "sl": "Slovene", "sr": "Serbian", "th": "Thai", "vi": "Vietnamese", "wuu": "Wu Chinese",
    "und": "an unidentified language",
}  # fmt: skip
_OTHER_NAMES = {
    "cs": "ces cze čeština česky", "de": "deu ger deutsch", "en": "eng",
    "es": "spa español castellano", "eu": "eus baq euskara euskera", "fr": "fra fre français",
    "hu": "hun magyar", "it": "ita italiano", "nl": "nld dut nederlands",
    "no": "nb nn nor nob nno norsk bokmål nynorsk", "pl": "pol polski", "ru": "rus русский",
    "ta": "tam தமிழ்", "ca": "cat català valencià", "pt": "por português",
}  # fmt: skip
_CODES = {name.lower(): code for code, name in _NAMES.items()} | {
    name: code for code, names in _OTHER_NAMES.items() for name in names.split()
}


def language_name(code: str) -> str:
    if code not in _NAMES and code in language_codes():
        return load_language(code).name
    return _NAMES.get(code, f"the language {code!r}")


def language_code(name: str) -> str:
    """Reduce `en-GB`, `EN`, `eng` or `English` to `en`. A pack's own code stays as it is."""
    if name in language_codes():
        return name
    first = re.split("[-_]", name.lower())[0]
    return _CODES.get(name.lower()) or _CODES.get(first, first)
