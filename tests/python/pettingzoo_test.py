import pytest
from harness import HAMLET  # noqa: F401

checks = pytest.importorskip("pettingzoo.test")
parallel = pytest.importorskip("hamlet.rl.parallel")
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize("world, agents", [("sandbox", 3), ("town", ["Anne", "Guest"])])
def test_passes_the_parallel_api_test(world, agents):
    env = parallel.HamletParallelEnv(world, agents, max_steps=50)
    checks.parallel_api_test(env, num_cycles=100)
    assert env.agents == []
    env.close()


def test_passes_the_seed_test():
    checks.parallel_seed_test(lambda: parallel.HamletParallelEnv(max_steps=50), num_cycles=20)
