"""Rebuilding the shipped WebAssembly, which is what `make wasm` does."""

from risus_agents.export.portable.engine import RULES
from risus_gym.base.files import write_file
from risus_gym.forecasts.compiling import BROWSER_ENGINE
from risus_gym.jit.backend.webassembly import build

MODULES = (BROWSER_ENGINE, RULES)

if __name__ == "__main__":
    for module in MODULES:
        if not module.path.exists() or module.is_stale():
            write_file(module.path, build(module))
        print(f"{module.path.name}: {len(module.functions)} kernels in {module.path.stat().st_size:,} bytes")
