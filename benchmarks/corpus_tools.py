"""Time `score` and `convert` as whole processes, beside udapi, and on one very long document.

python benchmarks/corpus_tools.py $ANTECEDE_CORPORA/scorer-real
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import antecede

# corefud-scorer starts by loading both files with udapi, so it takes longer than this.
UDAPI = "import sys, udapi; [udapi.Document(path).coref_entities for path in sys.argv[1:]]"


def seconds(*arguments: object) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return median(times)


def one_document(path: Path, copies: int, target: Path) -> Path:
    """Join all documents, several times over. The copies share entities, as chapters do."""
    text = re.sub(r"# newdoc.*\n", "", path.read_text("utf-8"))
    target.write_text(text * copies, "utf-8")
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    pair = [folder / f"gum-test.{side}.conllu" for side in ("key", "xrenner")]
    print("| words | documents | score | udapi loading the pair | ratio | convert to JSON |")
    with tempfile.TemporaryDirectory() as scratch:
        for copies in 0, 1, 7:
            own = [one_document(p, copies, Path(scratch) / p.name) if copies else p for p in pair]
            key = antecede.read(own[0])
            ours, theirs = seconds("-m", "antecede", "score", *own), seconds("-c", UDAPI, *own)
            convert = seconds("-m", "antecede", "convert", own[0], "--to", "json")
            times = f"{ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} | {convert:.2f}"
            print(f"| {sum(len(d.words) for d in key)} | {len(key)} | {times} |")


if __name__ == "__main__":
    main()
