"""The released policy files, one for each `-v0` environment, each made by the recipe of the same name."""
