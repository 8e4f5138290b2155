"""What stands behind `risus_gym.jit`: the only code that relies on Numba's internals."""
