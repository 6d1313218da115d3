"""The runner of the manual's examples can fail, and keeps them on this machine."""

import pytest
from pages import Page
from shim import tamed
from snippets import run_page
from terminal import Terminal

FAULTS = {
    "exit status 2": "```sh\nhamlet run nowhere\n```",
    "exit status 0": "```sh\nhamlet check town  # exits 2\n```",
    "exit status 1": "```sh\necho | grep -q . | cat\n```",
    "did not serve": "```sh\nhamlet serve nowhere\n```",
    "the page shows": "```console\n$ echo one\ntwo\n```",
    "list its program": "```sh\ntrue\n```",
    "no command before it opens 3001": "```sh\nnc localhost 3001\n```",
    "not this machine": "```sh\necho http://example.invalid\n```",
    "not run: REASON": "```\nanything\n```",
    "no command uses day.csv": "```csv day.csv\nstep\n```",
    "no such setting": "```toml\n[senses]\nsigth = 3\n```",
    "Y has no value": "```prolog\n!go.\n+!go <- X = Y + 1.\n```",
    "NameError": "```python\nnothing\n```",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_example_fails(fault, tmp_path):
    (tmp_path / "page.md").write_text(FAULTS[fault] + "\n")
    with Terminal(tmp_path) as terminal, pytest.raises(AssertionError, match=fault):
        run_page(terminal, Page(tmp_path / "page.md"), None)


def test_a_server_is_put_on_loopback_and_a_free_port():
    words = tamed("serve sandbox --listen=0.0.0.0 --port 3000".split(), {"MANUAL_SERVES": "1"})
    assert words == "serve sandbox --listen 127.0.0.1 --port 0 --json".split()
