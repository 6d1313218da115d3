import pytest
from harness import HAMLET  # noqa: F401
from pettingzoo import test as checks

from hamlet.rl import parallel

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize("world, agents", [
    ("sandbox", 3), ("town", ["Anne", "Guest"]), ("gather", ["Red1", "Red2", "Blue1", "Blue2"])])
def test_passes_the_parallel_api_test(world, agents):
    env = parallel.HamletParallelEnv(world, agents, max_steps=50)
    checks.parallel_api_test(env, num_cycles=100)
    assert env.agents == []
    env.close()


def test_passes_the_seed_test():
    checks.parallel_seed_test(lambda: parallel.HamletParallelEnv(max_steps=50), num_cycles=20)


def test_a_state_from_before_the_end_brings_the_agents_back():
    env = parallel.HamletParallelEnv(max_steps=1)
    _, infos = env.reset(seed=1)
    state = env.save()
    env.step({"learner_1": 2})
    assert env.agents == []
    assert env.restore(state)[1] == infos and env.agents == env.possible_agents
    with pytest.raises(ValueError, match="no learner is called 'learner_2'"):
        env.step({"learner_2": 0})
