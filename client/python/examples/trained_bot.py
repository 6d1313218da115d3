"""Plays the policy that train.py saved, as an ordinary bot."""

from stable_baselines3 import PPO

import hamlet
from hamlet.rl.bot import PolicyBot
from hamlet.rl.coding import GridCoding

model = PPO.load("fetch/policy.zip", device="cpu")
hamlet.bot_main(PolicyBot(lambda planes: int(model.predict(planes.ravel(), deterministic=True)[0]),
                          GridCoding.of("sandbox")))
