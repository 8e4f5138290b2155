"""A Numba pipeline for many small functions with many short loops, which is what game rules are.

A function that compiled code calls is only translated. It is optimised once, inside each kernel that uses it, and
not again at every level of the call tree, which halves the time to compile. Nothing allocates, so Numba's reference
counting is off.
"""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, compiler_machinery, serialize, typed_passes, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from risus_gym.jit.backend.intrinsics import INTRINSICS
from risus_gym.jit.backend.lowering import Lower
from risus_gym.jit.backend.typemap import signature_of
from risus_gym.jit.constants import FIELD_PREFIX, NO_CONSTANTS, Constants
from risus_gym.jit.fingerprint import functions_in


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "risus_lowering"
    lowering_class = Lower


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A translated function, waiting to be linked into a kernel."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _Whole(_Part):
    """A kernel with everything that it calls."""

    constants = NO_CONSTANTS

    def finalize(self) -> None:
        module = self._final_module
        exported = {function.name for function in module.functions if not function.is_declaration}
        _link_callees(module, self._linking_libraries)
        define_constants(self.constants, module)
        hide_all_but(exported, module)

        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = bool(self.constants)  # only then are their lengths known
        tuning.loop_interleaving = tuning.loop_vectorization = tuning.slp_vectorization = False  # the loops are short
        passes = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes.getModulePassManager().run(module, passes)
        module.verify()
        self._finalize_final_module()


def _link_callees(module: Any, libraries: list[Any]) -> None:
    """Add some libraries to a module, with all that they call."""
    waiting = list(libraries)
    linked = set()
    while waiting:
        if (library := waiting.pop(0)) not in linked:
            linked.add(library)
            is_part = isinstance(library, _Part)
            module.link_in(library._final_module if is_part else library._get_module_for_linking(), preserve=True)
            waiting += library._linking_libraries if is_part else []


def hide_all_but(exported: set[str], module: Any) -> None:
    """Let the optimiser do as it likes with every other function of a module."""
    for function in module.functions:
        if not function.is_declaration and function.name not in exported:
            function.linkage = llvm.Linkage.internal


def define_constants(constants: Constants, module: Any) -> None:
    """Point each field that the module reads at the record that holds its constant, or at nothing."""
    names = [variable.name for variable in module.global_variables if variable.name.startswith(FIELD_PREFIX)]
    lines = []
    known = dict(constants)
    for name in names:
        if name in known:
            text = "".join(f"\\{byte:02x}" for byte in known[name])
            lines.append(f'@{name}.value = private constant [{len(known[name])} x i8] c"{text}", align 8')
        lines.append(f"@{name} = constant ptr {f'@{name}.value' if name in known else 'null'}")
    definitions = llvm.parse_assembly("\n".join(lines))
    definitions.data_layout, definitions.triple = module.data_layout, module.triple
    module.link_in(definitions)
    for name in names:
        module.get_global_variable(name).linkage = llvm.Linkage.internal


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    library_class: type[_Part]

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = self.library_class(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        manager.passes = [(_Lowering if p is typed_passes.NativeLowering else p, why) for p, why in manager.passes]
        manager.finalize()
        return [manager]


def _compiled(function: Callable[..., Any], library_class: type[_Part]) -> Any:
    flags = compiler.Flags()
    signature = signature_of(function)
    flags.nrt = False
    flags.error_model = "numpy"
    flags.release_gil = True
    flags.no_cfunc_wrapper = True
    flags.no_compile = flags.no_cpython_wrapper = library_class is _Part
    pipeline = type("Pipeline", (_Pipeline,), {"library_class": library_class})
    contexts = cpu_target.typing_context, cpu_target.target_context
    return compiler.compile_extra(
        *contexts, function, signature.args, signature.return_type, flags, {}, pipeline_class=pipeline
    )


@cache
def _translated(function: Callable[..., Any]) -> Any:
    return _compiled(function, _Part)


@cache
def _make_callable(function: Callable[..., Any]) -> None:
    """Tell Numba what a call to one of the engine's functions means."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
            return signature_of(function, args)

    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        callee = _translated(function)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, args)

    def intrinsic(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, args, strict=True)
        ]
        return INTRINSICS[function](builder, *values)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(intrinsic if function in INTRINSICS else call)


def compile_kernel(function: Callable[..., Any], constants: Constants, version: str) -> tuple[Any, bytes]:
    """The kernel, ready to call, and the bytes from which `loading.load` makes it again."""
    for callee in functions_in(function)[1:]:
        _make_callable(callee)
    renamed = FunctionType(function.__code__, function.__globals__)  # no two variants may share a symbol
    renamed.__annotations__ = function.__annotations__
    renamed.__qualname__ = f"{function.__name__}_{version}"
    with global_compiler_lock:
        result = _compiled(renamed, type("Whole", (_Whole,), {"constants": constants}))
    return result.entry_point, serialize.dumps(result._reduce())


def unoptimised(functions: list[Callable[..., Any]]) -> tuple[Any, list[str]]:
    """Return one LLVM module of some kernels and all that they call, and each kernel's symbol in it."""
    for function in functions:
        for callee in functions_in(function)[1:]:
            _make_callable(callee)
    with global_compiler_lock:
        translated = [_translated(function) for function in functions]
    module = llvm.parse_assembly("")
    _link_callees(module, [each.library for each in translated])
    return module, [each.fndesc.llvm_func_name for each in translated]
