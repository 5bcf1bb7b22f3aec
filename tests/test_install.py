"""The built wheels, used from outside the checkout."""

import json
import re
import subprocess
import sys
import zipfile
from collections import Counter

from support import ROOT

PROGRAM = """
import sys
sys.path = [sys.argv[1], *(path for path in sys.path if not path.endswith("src"))]
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx", "scipy", "huggingface_hub"]))
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit("used the network"))
import antecede.cli
assert antecede.__file__.startswith(sys.argv[1])
antecede.cli.main(sys.argv[2:])
"""


def install_wheel(source, site):
    """Build and extract the wheel of the project in `source`, and return its models' sizes."""
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", site, source]
    subprocess.run(build, check=True, capture_output=True)
    (path,) = site.glob("*.whl")
    assert path.stat().st_size < 95e6
    sizes = Counter()
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(site)
        for file in wheel.filelist:
            if match := re.search(r"/models/([^/]+)/", file.filename):
                sizes[match[1]] += file.file_size
    path.unlink()
    return sizes


def test_the_wheels_run_the_main_job_offline_without_the_extras(tmp_path):
    site = tmp_path / "site"
    sizes = install_wheel(ROOT, site)
    assert sizes.keys() == {"tiny", "fast", "accurate"}
    assert all(1e6 < size < 40e6 for size in sizes.values())
    assert (site / "antecede" / "py.typed").exists()

    def run(*arguments):
        command = [sys.executable, "-c", PROGRAM, site, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    story = ROOT / "examples" / "lighthouse.txt"
    assert json.loads(run("resolve", story).stdout)["entities"][0]["name"] == "Grace Darling"
    assert "Grace Darling" in run("view", story).stdout
    assert 'pip install ".[train]"' in run("train", "recipe.toml").stderr

    (tmp_path / "de.txt").write_text(
        "Anna hat ein Auto gekauft. Heute fährt sie nach Berlin.", "utf-8"
    )
    for result in run("resolve", "de.txt"), run("resolve", story, "--model", "multilingual"):
        assert result.returncode != 0
        assert "pip install ./packages/multilingual" in " ".join(result.stderr.split())

    assert install_wheel(ROOT / "packages" / "multilingual", site).keys() == {"multilingual"}
    assert re.search(r"multilingual .* CC BY-NC-SA", run("models", "list").stdout)
