"""Small tables to evaluate, and an evaluation's rows by group, model and metric."""

import phonotools as pt


def table(**columns):
    """Text columns, as a file gives them; `g_` is the column score:g."""
    return {
        f"score:{name[:-1]}" if name.endswith("_") else name: (
            cells.split(" ") if isinstance(cells, str) else cells
        )
        for name, cells in columns.items()
    }


def results(words, gold="gold", **options):
    rows = pt.evaluate(words, gold, **options).to_pylist()
    return {tuple(filter(None, (r["group"], r["model"], r["metric"]))): r for r in rows}


def values(words, gold="gold", **options):
    return {key: row["value"] for key, row in results(words, gold, **options).items()}
