"""An evaluation's rows, by group, model and metric."""

from phonotools.evaluation.evaluate import evaluate


def results(words, gold="gold", **options):
    rows = evaluate(words, gold, **options).to_pylist()
    return {tuple(filter(None, (r["group"], r["model"], r["metric"]))): r for r in rows}
