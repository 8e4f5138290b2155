"""The Gymnasium, Stable-Baselines3 and PettingZoo environments."""
