"""The time and memory of whole processes."""

import subprocess
import sys

import psutil

ANTECEDE = sys.executable, "-m", "antecede"
# A child's peak memory starts at its parent's, so a small process in between measures it.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def measure(*command: object) -> tuple[float, float]:
    """Return the seconds, and the peak megabytes of the largest process."""
    done = subprocess.run([sys.executable, "-c", MEASURE, *map(str, command)], capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    seconds, peak = done.stdout.split()
    return float(seconds), float(peak)


def megabytes(pid: int) -> int:
    """What a process and its children hold now."""
    process = psutil.Process(pid)
    return sum(own.memory_info().rss for own in [process, *process.children()]) >> 20
