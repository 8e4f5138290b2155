"""An agent from a name, a file, a class, a function or a Stable-Baselines3 model."""
