import pytest
from harness import HAMLET  # noqa: F401

gymnasium = pytest.importorskip("gymnasium")
env_checker = pytest.importorskip("gymnasium.utils.env_checker")
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize("options", [{"world": "sandbox"}, {"world": "town", "name": "Anne"}])
def test_passes_the_environment_checker(options):
    with gymnasium.make("hamlet.rl.single:Hamlet-v0", **options) as env:
        env_checker.check_env(env.unwrapped)


def test_runs_in_worker_processes():
    envs = gymnasium.make_vec("hamlet.rl.single:Hamlet-v0", 2, "async", max_steps=3)
    _, info = envs.reset(seed=7)
    truncations = [envs.step(envs.action_space.sample())[3].tolist() for _ in range(4)]
    envs.close()
    assert info["seed"].tolist() == [7, 8]
    assert truncations == [[False] * 2, [False] * 2, [True] * 2, [False] * 2]
