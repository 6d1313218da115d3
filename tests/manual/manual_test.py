"""Runs every fenced block of the README, the manual and the lessons, each page in a new folder.

For one page: pytest tests/manual/manual_test.py -k bots

  sh        Each line is run. A server is left running, and later lines reach it on its ports.
            A line that should fail says so in its comment: "# exits 2".
  console   The same after each $, and the output must hold the lines shown. In those, "..." is
            any text, and a line that starts with > is typed into netcat.
  toml      Is loaded over a world: ```toml town. ```toml lesson is lesson 1's lesson.toml.
  prolog    Plays as a guest, or as a mind of a world: ```prolog quest.
  lua       Is checked as rules of the sandbox.
  python    Is run; a bot plays in the town.
  cpp       Is built against the public API and run. With no main, it is the body of one.
            A comment after std::puts is what it must print.

A block that names a file, as ```csv day.csv or in a first line of comment, is written to the folder
at the start, or in its turn if `hamlet new` makes its folder, and a command must use it. Any other
block is marked output, pseudocode, ebnf or diagram, or has <!-- not run: REASON --> above it.
terminal.py lists the commands that are not run, with the reasons.
"""

import functools

import pytest
from pages import PAGES
from snippets import build_cpp, run_page
from terminal import Terminal


@pytest.fixture(scope="session")
def cpp_program(request, tmp_path_factory):
    chosen = [item.callspec.params["page"] for item in request.session.items
              if item.originalname == "test_its_examples_run"]
    blocks = [block for page in chosen for block in page.blocks
              if block.language == "cpp" and not block.excuse]
    return functools.cache(lambda: build_cpp(blocks, tmp_path_factory.mktemp("cpp")))


@pytest.mark.parametrize("page", [page for page in PAGES if page.blocks], ids=repr)
def test_its_examples_run(page, tmp_path, cpp_program):
    with Terminal(tmp_path) as terminal:
        run_page(terminal, page, cpp_program)
    if terminal.skipped:
        pytest.skip("all ran, but " + "; ".join(sorted(set(terminal.skipped))))
