"""The manual's example of training, and its policy on a server."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import HAMLET, ROOT, run, slow

PYTHON = Path.home() / ".cache/hamlet/training/bin/python"
EXAMPLES = ROOT / "client/python/examples"


@slow
@pytest.mark.skipif(not PYTHON.exists(), reason="./dev test --full needs micromamba for PyTorch")
def test_ppo_learns_to_fetch_the_ball_and_does_so_on_a_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = subprocess.run([PYTHON, EXAMPLES / "train.py"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    chance, trained = map(int, re.findall(r"(\d+)%", done.stdout))
    assert chance < 40 and trained > 90
    assert run(HAMLET, "replay", "fetch/seed1000-1.hamlet", "--verify").returncode == 0
    bot = shlex.join(map(str, [PYTHON, EXAMPLES / "trained_bot.py"]))
    played = run(HAMLET, "run", "sandbox", "--ticks=30", "--json", f"--cast=Learner={bot}",
                 '--set=scores=[{pick_up="ball"}]')
    assert json.loads(played.stdout.splitlines()[-1])["outcome"]["score.Learner"] == 1
