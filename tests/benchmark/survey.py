"""Every command and model through every interface, on inputs of many shapes."""

import shlex
from typing import NamedTuple

from tabulate import tabulate
from timing import FLOOR, FOLDER, medians, need, run

from phonotools.learners.registry import MODELS

INPUTS = ("small", "yoruba", "150-segments", "long-words", "wide", "medium", "million")
LIMIT = 120


class Job(NamedTuple):
    """In `command`, {in} is the input; in `call`, `words` is. `setup` is run first, untimed."""

    command: str
    call: str
    setup: str = ""


def learning(model, options="", arguments=""):
    call = f"pt.learn(words, {model!r}, {arguments})"
    return Job(f"pt-learn --model {model} {options} {{in}} --to {{to}}", call)


def scoring(model, options="", arguments=""):
    command = f"pt-score {options} survey.g -i {{in}} --to {{to}}"
    call = f"pt.score(words, 'survey.g', {arguments})"
    return Job(command, call, f"pt-learn --model {model} {{in}} > survey.g")


SCORED = (
    "pt-learn --model ngram {in} > ngram.g; "
    "for to in tsv arrow; do pt-score ngram.g -i {in} -o scored.$to; done"
)
JOBS = {
    "read": Job("pt-read --strip length {in} --to {to}", "pt.read(words, strip='length')"),
    "read-clean": Job("pt-read --clean {in} --to {to}", "pt.read(words, clean=True)"),
    "syllabify": Job("pt-syllabify {in} --to {to}", "pt.syllabify(words)"),
    "tier": Job("pt-tier vowels {in} --to {to}", "pt.tier(words, 'vowels')"),
    "tier-cv": Job("pt-tier cv {in} --to {to}", "pt.tier(words, 'cv')"),
    "tier-stress": Job("pt-tier stress {in} --to {to}", "pt.tier(words, 'stress')"),
    "count": Job("pt-count {in} --to {to}", "pt.count(words)"),
    "count-medial": Job("pt-count --part medial {in} --to {to}", "pt.count(words, part='medial')"),
    "sketch": Job("pt-sketch {in}", "str(pt.sketch(words))"),
    "tier-auto": Job("pt-tier auto {in} --to {to}", "pt.tier(words, 'auto')"),
    **{f"learn-{model}": learning(model) for model in MODELS},
    "learn-gain": learning("maxent", "--search gain", "search='gain'"),
    "learn-classes": learning("filter", "--classes", "classes=True"),
    "learn-precedence": learning("attested", "--relation precedence", "relation='precedence'"),
    **{f"score-{model}": scoring(model) for model in MODELS},
    "score-explain": scoring("filter --theta-max 0.5", "--explain", "explain=True"),
    "score-logp": scoring("ngram", "--logp", "logp=True"),
    "eval": Job(
        "pt-eval --gold rating scored.{to}",
        "pt.evaluate('scored.arrow', gold='rating')",
        SCORED,
    ),
    "match": Job(
        "pt-match --contrast rating --match length,ngram -n 50 scored.{to}",
        "pt.match('scored.arrow', contrast='rating', match='length,ngram', number=50)",
        SCORED,
    ),
    "show": Job("pt-show {in}", "pt.show(words)"),
    "gen": Job(
        "pt-gen --length 8 -n 10000 survey.g --to {to}",
        "pt.generate('survey.g', length=8, number=10000)",
        "pt-learn {in} > survey.g",
    ),
    "gen-like": Job(
        "pt-gen survey.g --like like.tsv --exclude {in} --to {to}",
        "pt.generate('survey.g', like='like.tsv', exclude=words)",
        "pt-learn {in} > survey.g; head -n 501 {in} > like.tsv",
    ),
}

# A notebook has paid for its imports and holds its table already, so only the call is timed.
NOTEBOOK = """
import pathlib, time, pyarrow as pa, phonotools as pt
words = pa.ipc.open_file({path!r}).read_all()
pt.learn(['p a'])
start = time.perf_counter()
{call}
pathlib.Path('seconds').write_text(str(time.perf_counter() - start))
"""


def measure(job, name):
    """Runs through TSV, Arrow and Python, or else why there are none."""
    files = [{"in": f"{name}.{to}", "to": to} for to in ("tsv", "arrow")]
    if error := run(job.setup.format_map(files[0]), LIMIT).error:
        return error
    script = NOTEBOOK.format(path=f"{name}.arrow", call=job.call)
    runs = []
    for command in [*map(job.command.format_map, files), f"python -c {shlex.quote(script)}"]:
        runs.append(run(command, LIMIT))
        if runs[-1].error:
            return f"after {runs[-1].seconds:.1f} s: {runs[-1].error}"
    return [*runs[:2], runs[2]._replace(seconds=float((FOLDER / "seconds").read_text()))]


def report(names):
    """`names` may hold jobs and inputs; where it has none of a kind, all are taken."""
    jobs = [name for name in JOBS if name in names] or list(JOBS)
    inputs = [name for name in INPUTS if name in names] or list(INPUTS)
    need(*inputs)
    floor = medians([FLOOR], 9)[0].seconds
    print(
        f"Floors of {floor:.3f} s through TSV/Arrow/Python, and peak MB through TSV; one run each."
    )
    rows, failures = [], []
    for job in jobs:
        results = {name: measure(JOBS[job], name) for name in inputs}
        failures += [f"{job}, {name}: {why}" for name, why in results.items() if type(why) is str]
        rows.append([job, *(_cell(runs, floor) for runs in results.values()), _growth(results)])
    print(tabulate(rows, ["job", *inputs, "million ÷ medium"]), *failures, sep="\n")


def _cell(runs, floor):
    if isinstance(runs, str):
        return "see below"
    ratios = (each.seconds / floor for each in runs)
    return "/".join(f"{x:.{int(x < 10)}f}" for x in ratios) + f" {runs[0].megabytes:.0f}"


def _growth(results):
    less, more = results.get("medium", ""), results.get("million", "")
    if isinstance(less, str) or isinstance(more, str):
        return ""
    time, memory = (more[0][i] / less[0][i] for i in (0, 1))
    return f"time {time:.1f}, memory {memory:.1f}"
