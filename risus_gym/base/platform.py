"""Where this Python is running."""

import sys

IN_BROWSER = sys.platform == "emscripten"  # as WebAssembly: with no threads, no Numba, and less memory
