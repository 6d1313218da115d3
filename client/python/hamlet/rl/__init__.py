"""Any world as an environment for reinforcement learning, on the engine in this process.

`hamlet.rl.single` and `hamlet.rl.vector` need Gymnasium, and `hamlet.rl.parallel` needs PettingZoo
too. The other modules need NumPy alone.
"""
