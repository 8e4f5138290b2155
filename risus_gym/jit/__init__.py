"""How engine code runs: compiled by Numba, compiled to WebAssembly, or as plain Python, with the same results.

Engine code is ordinary Python over `records`. A function marked `@kernel` is compiled, together with everything
that it calls. Only the modules under `backend` import Numba, and only when a kernel is first needed.
"""
