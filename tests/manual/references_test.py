"""What the manual points at is there: pages, headings, files, commands and flags."""

import functools
import re
import sys

import pytest
from harness import HAMLET, ROOT, run
from pages import DOCS, INDEX, PAGES, Page

every_page = pytest.mark.parametrize("page", PAGES, ids=repr)
FLAG = re.compile(r"(?<![\w=-])--[a-z][a-z-]*")
FOREIGN_FLAGS = {"--array", "--cpus-per-task", "--quiet",  # sbatch
                 "--health-cmd",  # docker
                 "--component", "--prefix", "--strip"}  # cmake --install
SOURCE_FOLDERS = ("agents|base|cli|client|cmake|docker|docs|engine|lab|lessons|native|proto|server|"
                  "teach|tests|tools|web|worlds")


@functools.cache
def flags_by_command():
    commands = re.findall(r"(?m)^  ([a-z]+)  ", run(HAMLET, "--help", check=True).stdout)
    helps = {command: run(HAMLET, command, "--help", check=True) for command in commands}
    helps["--version"] = helps["--help"] = run(HAMLET, "--help")
    helps["a bot"] = run(sys.executable, ROOT / "client/python/examples/greeter.py", "--help")
    helps["./dev"] = run(ROOT / "dev", "help")
    return {command: set(FLAG.findall(done.stdout)) for command, done in helps.items()}


@every_page
def test_its_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.prose)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.path.parent / path if path else page.path
        assert target.exists(), link
        assert not anchor or anchor in Page(target).anchors(), link


@every_page
def test_the_files_that_it_names_exist(page):
    paths = filter(re.compile(rf"({SOURCE_FOLDERS})/[a-z\d_./-]+").fullmatch, page.spans())
    assert [path for path in paths if not (ROOT / path).exists()
            and f"> {path}" not in page.text] == []  # Unless the page makes it.


@every_page
def test_the_commands_and_flags_that_it_names_exist(page):
    flags = flags_by_command()
    for span in page.spans():
        if span.startswith("--"):
            assert set(FLAG.findall(span)) <= FOREIGN_FLAGS.union(*flags.values()), span
        elif named := re.match(r"hamlet ([a-z-]+)", span):
            assert named[1] in flags, span
            own = re.split(r" -- |\||&&", span)[0]
            assert set(FLAG.findall(own)) <= flags[named[1]], span


@every_page
def test_it_has_no_indented_block_which_would_escape_being_run(page):
    assert re.findall(r"\n\n {4,}(\S.*)", page.prose) == []


def test_the_index_lists_each_page_once_and_in_its_own_section():
    sections = [section.partition("\n") for section in INDEX.prose.split("\n## ")[1:]]
    listed = [(title.lower(), link) for title, _, text in sections
              for link in re.findall(r"(?m)^\| \[.*?\]\((.*?)\)", text)]
    assert sorted(listed) == sorted(
        (page.path.parent.name, str(page.path.relative_to(INDEX.path.parent)))
        for page in DOCS if page.path != INDEX.path)


def test_every_picture_is_shown():
    everything = "".join(page.text for page in PAGES)
    assert [path.name for path in ROOT.glob("docs/*/*.*")
            if path.suffix != ".md" and path.name not in everything] == []


def test_the_pages_that_the_sources_name_exist():
    sources = [path for folder in SOURCE_FOLDERS.split("|") for path in (ROOT / folder).rglob("*")
               if path.suffix in (".h", ".cpp", ".py", ".ts", ".toml", ".asl", ".proto", ".md")
               and not path.is_relative_to(ROOT / "tests/release")]  # As a release wrote them.
    named = {(name, path.name) for path in sources
             for name in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text(errors="replace"))}
    assert named
    assert [pair for pair in named if not (ROOT / pair[0]).exists()] == []
