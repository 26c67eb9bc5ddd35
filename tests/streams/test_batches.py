"""Where a batch or a block happens to end changes nothing."""

import random

import numpy as np
import pyarrow as pa
import pytest

import phonotools as pt
from phonotools.phonology.words import as_stream
from phonotools.streams import arrays
from phonotools.streams.columns import locate, with_column
from phonotools.streams.pieces import distinct_pieces
from phonotools.streams.stream import spooled

ROWS = {"form": [f"ʃ a {'p' * (i % 3 + 1)}" for i in range(50)], "n": list(map(str, range(50)))}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("phonotools.streams.sources.BLOCK_BYTES", 41)
    for module in ("stream", "cells"):
        monkeypatch.setattr(f"phonotools.streams.{module}.BATCH_ROWS", 7)


@pytest.mark.parametrize("sep", ["\t", ","])
def test_rows_keep_their_cells_and_lines(small_batches, tmp_path, sep):
    rows = [f"form{sep}n", *map(sep.join, zip(*ROWS.values(), strict=True))]
    (tmp_path / "in").write_bytes("\r\n\r\n".join(rows).encode())
    whole = spooled(as_stream(tmp_path / "in")).collect()
    assert whole.table.to_pydict() == ROWS
    assert whole.lines.tolist() == list(range(3, 103, 2))


@pytest.mark.parametrize("to", ["tsv", "arrow"])
def test_every_batch_is_written(small_batches, tmp_path, to):
    pt.write_table(pa.table(ROWS), tmp_path / "out", to)
    assert pt.read(tmp_path / "out").to_pydict() == ROWS


def test_a_break_inside_a_cell_does_not_split_it(tmp_path):
    pt.write_table(pa.table({"form": ["p a"], "note": ["a\tb\nc"]}), tmp_path / "out")
    assert pt.read(tmp_path / "out")["note"].to_pylist() == [r"a\tb\nc"]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (tmp_path / "out").touch(0o600)
    pt.write_table(pa.table(ROWS), tmp_path / "out")
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600


def test_a_column_is_found_without_its_definition_but_not_by_another():
    names = ["tier:{= a}", "tier:vowels=a e", "score:k=2"]
    wanted = ["tier:{= a}", "Tier:Vowels", "score:k=2", "score:k=3", 3, 4]
    assert [locate(names, each) for each in wanted] == [0, 1, 2, None, 2, None]


def test_pieces_that_collide_or_are_long_stay_distinct():
    rng = random.Random(0)
    pieces = ["".join(rng.choices("abcdefghijkʃ", k=rng.randint(1, 6))) for _ in range(30_000)]
    found, places = distinct_pieces(*arrays.string_bytes(pa.array(pieces)))
    assert [found[place] for place in places] == pieces


def test_sum_by():
    keys, sums = arrays.sum_by(pa.array(["b", "a", "b"]), np.array([1.0, 2, 4]))
    assert (keys.to_pylist(), sums.tolist()) == (["b", "a"], [5, 2])


def test_a_versioned_file_is_whole_however_many_blocks_it_fills(small_batches, tmp_path):
    rows = "".join(f"{form}\n" for form in ROWS["form"])
    (tmp_path / "in").write_text(f"##version\t1\nform\n{rows}##end\n", "utf-8")
    assert as_stream(tmp_path / "in").collect().table["form"].to_pylist() == ROWS["form"]


def test_no_column_is_lost_to_a_new_one():
    table = with_column(pa.table({"a": [1], "a.orig": [2]}), "a", pa.array([3]))
    assert table.to_pydict() == {"a.orig.orig": [1], "a.orig": [2], "a": [3]}
