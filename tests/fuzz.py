"""Fuzz a reader, and what is then done with its documents. It needs `pip install atheris`.

python tests/fuzz.py FORMAT SAMPLE [--vary FILE] [--seconds 300] [--crashes DIRECTORY]

The FORMAT `detect` fuzzes format detection, with whichever reader it chooses. For a format of
several files, `--vary` names the one to mutate; its directory is copied. Each kind of crash is
printed once, and its input is saved. Every exception other than AntecedeError is a crash.
"""

import argparse
import shutil
import sys
import tempfile
import traceback
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["antecede"]):
    import antecede
    from antecede import formats

    for name in "json", "conllu", *sys.argv[1:2]:
        with suppress(antecede.AntecedeError):
            formats.registry.reader(name)


def read_and_render(path, format):
    documents = antecede.read(path, None if format == "detect" else format)
    antecede.validate(documents)
    for output_format in "json", "conllu", "text", format:
        with suppress(antecede.AntecedeError):
            "".join(formats.render(documents, output_format)).encode()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("format")
    parser.add_argument("sample", type=Path)
    parser.add_argument("--vary", type=Path)
    parser.add_argument("--seconds", default=300)
    parser.add_argument("--crashes", type=Path, default=Path("crashes"))
    arguments = parser.parse_args()
    sample, scratch = arguments.sample, Path(tempfile.mkdtemp())
    varied = arguments.vary or sample
    copy = shutil.copytree(sample.parent, scratch / "input")
    (seeds := scratch / "seeds").mkdir()
    shutil.copy(varied, seeds)
    arguments.crashes.mkdir(exist_ok=True)
    warnings.simplefilter("ignore")

    def run_case(data):
        data = data.decode(errors="ignore").encode()  # or most attempts would end at the decoder
        (copy / varied.relative_to(sample.parent)).write_bytes(data)
        try:
            read_and_render(copy / sample.name, arguments.format)
        except antecede.AntecedeError:
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            *_, last = (frame for frame in frames if "antecede" in frame.filename)
            kind = f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
            if not (kept := arguments.crashes / f"{arguments.format}-{kind}").exists():
                kept.write_bytes(data)
                print(f"{kept}: {error}\n    {last.filename}: {last.line}", flush=True)

    limits = f"-max_total_time={arguments.seconds}", "-timeout=10", "-verbosity=0"
    where = f"-artifact_prefix={arguments.crashes}/{arguments.format}-", "-print_final_stats=1"
    atheris.Setup([sys.argv[0], str(seeds), *limits, *where], run_case)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
