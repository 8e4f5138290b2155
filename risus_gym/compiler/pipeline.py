"""A Numba pipeline for many small functions with many short loops, which is what game rules are.

A function that compiled code calls is only translated. It is optimised once, inside each entry point that
uses it, and not again at every level of the call tree. Loops are too short to vectorise, and are unrolled
only in a build with constants, which knows their lengths.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, compiler_machinery, typed_passes

from risus_gym.compiler.constants import FIELD_PREFIX, NO_CONSTANTS, Constants
from risus_gym.compiler.lowering import Lower


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "risus_lowering"
    lowering_class = Lower


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A translated function, waiting to be linked into an entry point."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _Whole(_Part):
    """An entry point with everything that it calls."""

    constants = NO_CONSTANTS

    def finalize(self) -> None:
        module = self._final_module
        exported = {function.name for function in module.functions if not function.is_declaration}
        waiting, linked = list(self._linking_libraries), set()
        while waiting:
            if (library := waiting.pop(0)) not in linked:
                linked.add(library)
                is_part = isinstance(library, _Part)
                module.link_in(library._final_module if is_part else library._get_module_for_linking(), preserve=True)
                waiting += library._linking_libraries if is_part else []
        _define(self.constants, module)
        for function in module.functions:
            if not function.is_declaration and function.name not in exported:
                function.linkage = llvm.Linkage.internal

        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = bool(self.constants)
        tuning.loop_interleaving = tuning.loop_vectorization = tuning.slp_vectorization = False
        passes = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes.getModulePassManager().run(module, passes)
        module.verify()
        self._finalize_final_module()


def _define(constants: Constants, module: Any) -> None:
    """Point each field that the module reads at the record that holds its constant, or at nothing."""
    names = [variable.name for variable in module.global_variables if variable.name.startswith(FIELD_PREFIX)]
    lines, known = [], dict(constants)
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


def entry_pipeline(constants: Constants) -> type:
    """The pipeline for an entry point that is built with these constants."""
    return type("EntryPipeline", (_Pipeline,), {"library_class": type("Whole", (_Whole,), {"constants": constants})})


class _PartPipeline(_Pipeline):
    library_class = _Part


def translate(typing_context: Any, target_context: Any, function: Any, args: tuple[Any, ...]) -> Any:
    """Translate a function for compiled callers."""
    flags = compiler.Flags()
    flags.nrt, flags.error_model = False, "numpy"
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    return compiler.compile_extra(
        typing_context, target_context, function, args, None, flags, {}, pipeline_class=_PartPipeline
    )
