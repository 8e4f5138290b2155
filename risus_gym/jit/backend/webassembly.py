"""Compiling kernels to WebAssembly. They are translated just as for this machine, and then given another target.

Each kernel is exported as `name(slots, result)`. `jit/slots.py` says how its arguments lie in the slots.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from risus_gym.jit.backend.pipeline import define_constants, hide_all_but, unoptimised
from risus_gym.jit.constants import NO_CONSTANTS
from risus_gym.jit.shipped import WasmModule
from risus_gym.jit.slots import export_name

_TRIPLE = "wasm32-unknown-emscripten"
_FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals"
_INSIDE_PYODIDE = ("--shared", "--experimental-pic", "--import-memory", "--unresolved-symbols=import-dynamic")
_ON_ITS_OWN = ("--no-entry", "--export=__heap_base")


def _entry_point(name: str, kernel: Any) -> str:
    """LLVM's text for a function that reads a kernel's arguments from their slots, and calls it.

    Numba's own first two arguments are where to put the result, and where to put any exception.
    """
    kinds = [str(argument.type) for argument in kernel.arguments][2:]
    lines = [f'declare i32 @"{kernel.name}"(ptr, ptr, {", ".join(kinds)})']
    lines.append(f"define i32 @{name}(ptr %slots, ptr %result) {{")
    for slot, kind in enumerate(kinds):
        lines.append(f"%place{slot} = getelementptr i64, ptr %slots, i32 {slot}")
        lines.append(f"%argument{slot} = load {kind}, ptr %place{slot}")
    arguments = ", ".join(f"{kind} %argument{slot}" for slot, kind in enumerate(kinds))
    lines.append("%exception = alloca ptr")
    lines.append(f'%status = call i32 @"{kernel.name}"(ptr %result, ptr %exception, {arguments})')
    lines.append("ret i32 %status }")
    return "\n".join(lines)


def _object_code(wanted: WasmModule) -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    placing = "pic" if wanted.inside_pyodide else "static"
    machine = llvm.Target.from_triple(_TRIPLE).create_target_machine(
        features=_FEATURES, opt=2, reloc=placing, codemodel="default"
    )
    module, symbols = unoptimised(wanted.functions)
    names = [export_name(function) for function in wanted.functions]
    for name, symbol in zip(names, symbols, strict=True):
        module.link_in(llvm.parse_assembly(_entry_point(name, module.get_function(symbol))))
    define_constants(NO_CONSTANTS, module)
    hide_all_but(set(names), module)
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = llvm.Linkage.internal
    module.triple = _TRIPLE
    module.data_layout = str(machine.target_data)

    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = True  # for the product of matrices
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    module.verify()
    return bytes(machine.emit_object(module))


def build(wanted: WasmModule) -> bytes:
    """Compile and link a module. The linker comes from the `wasm` extra."""
    exports = [f"--export={export_name(function)}" for function in wanted.functions]
    options = _INSIDE_PYODIDE if wanted.inside_pyodide else _ON_ITS_OWN
    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder, "kernels.o")
        linked = Path(folder, "kernels.wasm")
        compiled.write_bytes(_object_code(wanted))
        linker = [sys.executable, "-m", "ziglang", "wasm-ld", "--strip-all"]
        subprocess.run([*linker, *options, *exports, compiled, "-o", linked], check=True)
        return linked.read_bytes() + wanted.stamp()
