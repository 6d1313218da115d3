"""Any world as an environment for reinforcement learning.

`hamlet.rl.single.HamletEnv` needs Gymnasium, and `hamlet.rl.parallel.HamletParallelEnv` needs
PettingZoo too. Episode and GridCoding, on which both stand, need neither.
"""
