"""Trains a policy to fetch the sandbox's ball. The folder `fetch` gets the policy, its learning
curve and five recordings. It needs: pip install stable-baselines3 matplotlib"""

from pathlib import Path
from typing import Any, Callable

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

FOLDER = Path("fetch")
STEPS = 20_000


def make_env(**options: Any) -> Any:
    env = gymnasium.make("hamlet.rl.single:Hamlet-v0", world="sandbox", max_steps=15, **options,
                         settings={"scores": [{"pick_up": "ball"}], "ending.score": 1})
    # Stable-Baselines3 would take the planes for a photograph.
    return gymnasium.wrappers.FlattenObservation(env)


def share_fetched(env: Any, policy: Callable[[Any], Any], episodes: int) -> float:
    """On seeds that training did not start from."""
    total = 0.0
    for seed in range(1000, 1000 + episodes):
        observation, _ = env.reset(seed=seed)
        terminated = truncated = False
        while not (terminated or truncated):
            observation, reward, terminated, truncated, _ = env.step(policy(observation))
            total += reward
    env.close()
    return total / episodes


def draw_curve(monitors: list[Any], chance: float) -> None:
    ends = np.concatenate([np.cumsum(one.get_episode_lengths()) for one in monitors])
    ends *= len(monitors)  # They step side by side.
    rewards = np.concatenate([one.get_episode_rewards() for one in monitors])
    counts, edges = np.histogram(ends, 20)
    plt.figure(figsize=(6, 3), layout="tight")
    plt.plot(edges[1:], np.histogram(ends, edges, weights=rewards)[0] / counts, label="PPO")
    plt.axhline(chance, color="grey", linestyle="--", label="random actions")
    plt.gca().set(xlabel="steps of training", ylabel="share of balls fetched", ylim=(0, 1.05))
    plt.legend()
    plt.savefig(FOLDER / "curve.png")


def main() -> None:
    torch.set_num_threads(1)  # More only slow so small a network down.
    envs = make_vec_env(make_env, n_envs=16, seed=1)
    model = PPO("MlpPolicy", envs, n_steps=64, batch_size=256, learning_rate=1e-3, gamma=0.9,
                seed=1, device="cpu").learn(STEPS)
    FOLDER.mkdir(exist_ok=True)
    model.save(FOLDER / "policy.zip")

    def trained(observation: Any) -> Any:
        return model.predict(observation, deterministic=True)[0]

    env = make_env()
    env.action_space.seed(1)
    chance = share_fetched(env, lambda _: env.action_space.sample(), 500)
    print(f"Random actions fetch the ball in {chance:.0%} of episodes, "
          f"and the policy in {share_fetched(env, trained, 500):.0%}.")
    share_fetched(make_env(record=FOLDER), trained, 5)
    draw_curve(envs.envs, chance)


if __name__ == "__main__":
    main()
