"""Timing whole processes. This stays small, as a child's peak memory starts from its parent's."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("PHONOTOOLS_DATA", CHECKOUT / "build/data")).resolve()
FOLDER = CHECKOUT / "build/bench"
FLOOR = "python -c 'import typer, numpy, pyarrow.csv, pyarrow.compute'"
PLACES = {
    "DATA": DATA,
    "DAI": DATA / "hutengdai/exception-filtering-phonotactic-learner/data",
    "PM": DATA / "aryarksub/phonotactic_metrics",
    "GG": DATA / "gouskova/inductive_projection_learner/data",
    "BUFIA": DATA / "pterodactylogan/bufia/data",
}


class Run(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process
    error: str = ""


def run(command, limit=600):
    """Run a pipeline in the benchmark's folder. Its output is thrown away."""
    environment = os.environ | {name: str(path) for name, path in PLACES.items()}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    environment.pop("PYTHONUNBUFFERED", None)
    shell = ["timeout", str(limit), "bash", "-e", "-o", "pipefail", "-c", command]
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            shell, cwd=FOLDER, env=environment, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    if process.returncode == 124:
        return Run(seconds, megabytes, f"over {limit} s")
    return Run(seconds, megabytes, (last_line or "failed") if process.returncode else "")


def prepare(command):
    if error := run(command).error:
        sys.exit(f"{command}: {error}")


def medians(commands, rounds):
    """Run the commands in turn, so that a change in the machine's load falls on all alike."""
    runs = zip(*([run(command) for command in commands] for _ in range(rounds)), strict=True)
    return [
        Run(median(seconds), max(megabytes), max(errors))
        for seconds, megabytes, errors in (zip(*each, strict=True) for each in runs)
    ]


def need(*names):
    """Write these inputs, unless they are there."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    script = Path(__file__).with_name("inputs.py")
    for name in names:
        made = FOLDER / f"{name}.tsv"
        if not made.exists() or made.stat().st_mtime < script.stat().st_mtime:
            subprocess.run([sys.executable, script, name, FOLDER, DATA], check=True)
