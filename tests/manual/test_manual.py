"""The manual and the README say what the commands do: same options, and examples that run."""

import re
import shutil
from importlib import import_module

import pytest
import typer
from docutils import nodes
from helpers import CHECKOUT, COMMANDS, EXAMPLES, public, shell
from helpers.pages import MANUAL, examples, parsed, section

from phonotools.learners import registry
from phonotools.learners.declaration import flag as flag_of

PAGES = sorted(MANUAL.glob("*.rst"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_page_lists_the_options_of_its_command(name):
    command = typer.main.get_command(import_module(f"phonotools.cli.{name}").main.app)
    real = {flag for each in command.params for flag in each.opts + each.secondary_opts}
    options = section(MANUAL / f"pt-{name}.1.rst", "Options")
    tags = " ".join(term.astext() for term in options.findall(nodes.term))
    listed = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", tags))
    real = {flag for flag in real if flag.startswith("-")} | {"-h", "--help"}
    # A model describes its own options, in --help, so a new one needs no edit to the page.
    declared = registry.all_options() if name == "learn" else ()
    optional = {flag for each in declared for flag in (flag_of(each), flag_of(f"no_{each}"))}
    assert real - optional <= listed <= real


@pytest.mark.parametrize(
    "page", [p for p in PAGES if examples(p, "Examples")], ids=lambda p: p.name
)
def test_the_examples_of_a_page_run(page, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    blocks = examples(page, "Examples")
    assert blocks
    assert shell("\n".join(blocks), tmp_path).bytes


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_examples(name):
    assert examples(MANUAL / f"pt-{name}.1.rst", "Examples")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_links_to_the_pages_that_it_names(page):
    for name, number in re.findall(
        r"\b((?:pt-|phonotools)[a-z-]*)\(([157])\)", parsed(page).astext()
    ):
        assert (MANUAL / f"{name}.{number}.rst").exists()
    for link in parsed(page).findall(nodes.reference):
        assert ":" in link.get("refuri", ":") or (MANUAL / link["refuri"]).exists()


def test_the_readme_links_to_every_page():
    links = re.findall(r"\]\(([^):]+)\)", (CHECKOUT / "README.md").read_text("utf-8"))
    assert all((CHECKOUT / link).exists() for link in links)
    assert {f"man/{page.name}" for page in PAGES} <= set(links)


def test_the_readme_prints_what_it_shows(tmp_path):
    """In a console block, the lines after the `$` ones are their output."""
    shutil.copy(public("CUNY-CL/wikipron/data/scrape/tsv/tur_latn_broad.tsv"), tmp_path)
    readme = (CHECKOUT / "README.md").read_text("utf-8")
    lines = "".join(re.findall(r"```console\n(.*?)```", readme, re.S)).splitlines()
    script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
    shown = "\n".join(line for line in lines if not line.startswith("$ "))
    assert shell(script, tmp_path).out.split() == shown.split() != []
