"""Files go to and from pandas, polars and spreadsheets, and an ending never lies."""

import bz2
import gzip
import lzma

import pyarrow as pa
import pytest

import phonotools as pt

pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")
openpyxl = pytest.importorskip("openpyxl")

ROWS = {
    "form": ['" p a', "ʃ i", '" t a "', "k , a"],
    "note": ["=1+1", '"QUOTE', "a;b", "https://example.org"],
    "rating": [1.5, 2.0, -3.25, 4.0],
}
ENDINGS = ["tsv", "csv", "tsv.gz", "csv.bz2", "tsv.xz", "arrow", "feather", "parquet", "xlsx"]


def as_read(table):
    return table.to_pydict() | {"rating": table["rating"].cast(pa.float64()).to_pylist()}


@pytest.mark.parametrize("ending", ENDINGS)
def test_we_and_pandas_read_what_we_write(tmp_path, ending):
    path = tmp_path / f"x.{ending}"
    pt.write_table(pa.table(ROWS), path)
    first = path.read_bytes()
    assert as_read(pt.read(path)) == ROWS
    readers = {"tsv": pd.read_table, "csv": pd.read_csv, "xlsx": pd.read_excel}
    read = (readers | {"parquet": pd.read_parquet}).get(ending.split(".")[0], pd.read_feather)
    assert read(path).to_dict("list") == ROWS
    pt.write_table(pa.table(ROWS), path)
    assert path.read_bytes() == first


def test_polars_reads_what_we_write(tmp_path):
    readers = {"csv": pl.read_csv, "arrow": pl.read_ipc, "parquet": pl.read_parquet}
    for ending, read in (readers | {"tsv": lambda path: pl.read_csv(path, separator="\t")}).items():
        pt.write_table(pa.table(ROWS), tmp_path / f"x.{ending}")
        assert read(tmp_path / f"x.{ending}").to_dict(as_series=False) == ROWS


@pytest.mark.parametrize("kind", [pl.String, pl.Categorical, pl.Enum(ROWS["form"])], ids=str)
@pytest.mark.parametrize("method", ["write_ipc", "write_ipc_stream", "write_parquet", "write_csv"])
def test_we_read_what_polars_writes(tmp_path, method, kind):
    frame = pl.DataFrame(ROWS, schema_overrides={"form": kind, "note": pl.Categorical})
    getattr(frame, method)(tmp_path / "x")
    for words in (tmp_path / "x", frame):
        assert as_read(pt.read(words, unique=True)) == ROWS
    assert pt.read(frame["form"])["form"].to_pylist() == ROWS["form"]


def test_polars_may_list_the_segments():
    frame = pl.DataFrame({"form": [["p", "a"], ["tʃ", "i"]]})
    assert pt.read(frame, unique=True)["form"].to_pylist() == ["p a", "tʃ i"]


@pytest.mark.parametrize(
    ("method", "name", "options"),
    [
        ("to_csv", "x.csv.gz", {}),
        ("to_csv", "x.tsv", {"sep": "\t"}),
        ("to_excel", "x.xlsx", {"engine": "openpyxl"}),
        ("to_feather", "x.feather", {}),
        ("to_parquet", "x.parquet", {}),
    ],
)
def test_we_read_what_pandas_writes(tmp_path, method, name, options):
    rows = ROWS | {"note": ["two\nlines", '"QUOTE', "a;b", "007"]}
    getattr(pd.DataFrame(rows).astype({"form": "category"}), method)(tmp_path / name, **options)
    assert as_read(pt.read(tmp_path / name).select(list(rows))) == rows


def test_a_grammar_may_come_from_pandas(tmp_path):
    pd.DataFrame({"factor": ["p t"], "status": ["illicit"]}).to_parquet(tmp_path / "g.parquet")
    assert pt.score(["p t a", "p a"], tmp_path / "g.parquet")[-1].to_pylist() == [0, 1]


def test_a_grammar_may_have_a_spreadsheets_quotes(tmp_path):
    (tmp_path / "g").write_text('factor\tstatus\n"[-son,+voice] ⋉"\tillicit\n', "utf-8")
    assert pt.score(["k a b", "k a p"], tmp_path / "g")[-1].to_pylist() == [0, 1]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_grammar_survives_every_format(tmp_path, ending):
    pt.write_grammar(pt.learn(['" " a', "= , a"], "attested"), tmp_path / f"g.{ending}")
    scored = pt.score(['" " " a', "= , a", '" , a'], tmp_path / f"g.{ending}")
    assert scored[-1].to_pylist() == [1, 1, 0]


def test_text_in_a_workbook_is_text_and_numbers_are_numbers(tmp_path):
    row = {"form": ["= a"], "id": ["007"], "n": [0], "score": [float("-inf")]}
    pt.write_table(pa.table(row), tmp_path / "x.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "x.xlsx").active[2]
    assert [cell.value for cell in cells] == ["= a", "007", 0, "-inf"]
    assert [cell.data_type for cell in cells] == list("ssns")


def test_a_sheet_is_read_as_text_is(tmp_path):
    book = openpyxl.Workbook()
    for row in ([], ["Experiment 1"], ["form", "count"], ["p a", 2], [], ["t a", "many"]):
        book.active.append(row)
    book.save(tmp_path / "x.xlsx")
    assert pt.read(tmp_path / "x.xlsx")["count"].to_pylist() == ["2", "many"]
    with pytest.raises(pt.DataError, match=":6: 'many'"):
        pt.learn(tmp_path / "x.xlsx", "attested")


@pytest.mark.parametrize("table", [{"form": ["a" * 40_000]}, {"n": range(1 << 20)}])
def test_what_a_workbook_cannot_hold_is_not_cut_off(tmp_path, table):
    with pytest.raises(pt.DataError, match="at most"):
        pt.write_table(pa.table(table), tmp_path / "x.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("ending", "library"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compression_follows_the_ending(tmp_path, ending, library):
    pt.write_table(pa.table({"form": ["p a"]}), tmp_path / f"x.{ending}")
    assert library.decompress((tmp_path / f"x.{ending}").read_bytes()) == b"form\np a\n"


@pytest.mark.parametrize(
    ("name", "to"), [("x.arrow", "tsv"), ("x.TSV.gz", "xlsx"), ("x.xls", None), ("x.zip", "tsv")]
)
def test_an_ending_that_would_lie_is_refused(tmp_path, name, to):
    with pytest.raises(pt.UsageError):
        pt.write_table(pa.table(ROWS), tmp_path / name, to)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", ["arrow", "parquet", "xlsx", "tsv.xz"])
def test_a_cut_file_is_refused(tmp_path, ending):
    path = tmp_path / f"x.{ending}"
    pt.write_table(pa.table(ROWS), path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(pt.DataError):
        pt.read(path)


def test_binary_formats_pass_through_pipes(sh):
    script = "pt-read --to parquet | pt-read --to xlsx | pt-read"
    assert sh(script, "p a\n").out == "form\np a\n"
