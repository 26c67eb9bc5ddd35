"""What tests share: where things are, and running a pipeline."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
EXAMPLES = CHECKOUT / "man/examples"
COMMANDS = sorted(path.name.removeprefix("pt-") for path in CHECKOUT.glob("bin/pt-*"))
DATA = Path(os.environ.get("PHONOTOOLS_DATA", CHECKOUT / "build/data")).resolve()
EXPECTED = Path(os.environ.get("PHONOTOOLS_EXPECTED", CHECKOUT / "build/expected")).resolve()

DAI = "hutengdai/exception-filtering-phonotactic-learner/data"
PM = "aryarksub/phonotactic_metrics"
GG = "gouskova/inductive_projection_learner/data"


def public(path):
    """A file of other people's data; the test is skipped if it has not been downloaded."""
    if not (DATA / path).exists():
        pytest.skip("needs the public data: run make data")
    return DATA / path


def reference(name):
    """A long reference result, which is not ours to distribute."""
    if not (EXPECTED / name).exists():
        pytest.skip("needs reference results: set PHONOTOOLS_EXPECTED to their folder")
    return EXPECTED / name


class Result:
    def __init__(self, process):
        self.status, self.bytes = process.returncode, process.stdout
        self.out = process.stdout.decode(errors="replace")
        self.err = process.stderr.decode(errors="replace")

    @property
    def rows(self):
        """The TSV output's rows, as dicts of strings."""
        lines = [line for line in self.out.split("\n")[:-1] if not line.startswith("##")]
        header, *rows = (line.split("\t") for line in lines)
        return [dict(zip(header, row, strict=True)) for row in rows]


def shell(script, cwd, stdin="", status=0):
    """Run a pipeline as a user would, with the checkout's commands, and check its status."""
    path = os.pathsep.join(
        [f"{CHECKOUT}/bin", str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    environment = {**os.environ, "PATH": path}
    environment.pop("PYTHONUNBUFFERED", None)
    result = Result(
        subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            cwd=cwd,
            env=environment,
            capture_output=True,
            timeout=300,
        )
    )
    assert "Traceback" not in result.err, result.err
    assert status is None or result.status == status, result.err
    return result
