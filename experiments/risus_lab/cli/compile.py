"""`risus compile`."""

import warnings
from typing import Annotated

from typer import Option

from risus_gym.base.errors import RisusError
from risus_lab.terminal import say


def compile(
    envs: Annotated[bool, Option("--envs", help="Also compile each environment, with its default arguments.")] = False,
) -> None:
    """Compile the engine now, so that no later command waits. This suits a container image or CI."""
    import gymnasium

    from risus_gym.envs import ENV_IDS
    from risus_gym.forecasts.compiling import compile_advice
    from risus_gym.jit import cache
    from risus_gym.jit.kernel import JIT_DISABLED

    if JIT_DISABLED:
        raise RisusError("NUMBA_DISABLE_JIT is set, so nothing can be compiled. Unset it.")
    if cause := cache.why_unwritable():
        raise RisusError(f"{cache.folder()}: cannot be written: {cause}. Set RISUS_CACHE_DIR to a folder of your own.")
    compile_advice()
    for env_id in ENV_IDS.values() if envs else ():
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of an id with a newer version
            gymnasium.make(env_id).reset()
    uses = "advice and the default environments" if envs else "advice"
    say(f"The engine is compiled for {uses}, in {cache.folder()}.")
