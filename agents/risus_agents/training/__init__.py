"""Training policies from recipes. Everything but `recipe` and `run_folder` needs the `train` extra."""
