"""`risus compile`."""

import warnings
from typing import Annotated

from typer import Option

from risus_gym.base.errors import RisusError
from risus_lab.terminal import say


def compile(
    envs: Annotated[bool, Option("--envs", help="Also compile each environment, with its default arguments.")] = False,
) -> None:
    """Compile the engine now, so that no later command waits. This suits a container image or CI.

    Notes:

    Otherwise the engine is compiled the first time that a fight needs it, which takes about a minute. Each kind of
    environment compiles its own step when it is first reset, in 10 to 15 seconds.

    The result is kept in your user cache folder, such as ~/.cache/risus-gym on Linux, or in RISUS_CACHE_DIR if that is
    set. Nothing is written to the install folder. The cache cannot go stale, and it is safe to delete. If it cannot be
    written, you get a note and your answer, and the next run compiles again. Compiled code is for one model of
    processor, so build an image on the model that will run it.
    """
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
