"""Score each language pack's tokenizer on Universal Dependencies sentences.

python benchmarks/tokenization.py $ANTECEDE_CORPORA [--part test] [--only ca pt] [--errors]

Word F1 ignores case, and aligns the two word sequences of each sentence by their longest matches.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

from detection_data import TREEBANKS, read_lines

from antecede.languages import load_language
from antecede.languages.tokenizer import tokenizer_for

MAX_SENTENCES = 1500


def iter_sentences(paths: list[Path]) -> Iterator[tuple[str, list[str]]]:
    text, forms = "", []
    for line in read_lines(paths):
        if line.startswith("# text = "):
            text, forms = line[9:].strip(), []
        elif line.partition("\t")[0].isdecimal():
            forms.append(line.split("\t")[1].lower())
        elif not line.strip():
            yield text, forms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--part", choices=("dev", "test"), default="dev")
    parser.add_argument("--only", nargs="+", choices=TREEBANKS, default=sorted(TREEBANKS))
    parser.add_argument("--errors", action="store_true", help="print the most frequent errors")
    arguments = parser.parse_args()
    print("| language | file | words | F1 |\n| --- | --- | --- | --- |")
    for code in arguments.only:
        paths = sorted(arguments.corpora.glob(TREEBANKS[code][arguments.part == "test"]))
        tokenize = tokenizer_for(language := load_language(code))
        key_count = response_count = match_count = 0
        errors: Counter[str] = Counter()
        for text, key in islice(iter_sentences(paths), MAX_SENTENCES):
            response = [word.form.lower() for word in tokenize(text).words]
            key_count, response_count = key_count + len(key), response_count + len(response)
            for tag, a, b, c, d in SequenceMatcher(None, key, response, False).get_opcodes():
                if tag == "equal":
                    match_count += b - a
                else:
                    errors[f"{' '.join(key[a:b])} -> {' '.join(response[c:d])}"] += 1
        f1 = 200 * match_count / (key_count + response_count)
        print(f"| {language.name} | {paths[0].stem} | {key_count:,} | {f1:.1f} |")
        if arguments.errors:
            print(errors.most_common(40))


if __name__ == "__main__":
    main()
