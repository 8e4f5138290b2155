"""A Numba pipeline for many small functions with many short loops, which is what game rules are.

It differs from the stock one in four ways, and is the only code that relies on Numba's internals:

- A function that compiled code calls is only translated. It is optimised once, inside each entry point
  that uses it, and not again at every level of the call tree.
- Loops are not vectorised, nor unrolled unless the number of fighters is known: they are too short.
- An index is never negative, so indexing makes no test for it.
- An entry point can be built for one kind of fight, in which some record fields are known constants.
  The optimiser then drops what that kind never does, with no second copy of the rules in the source.
"""

from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, compiler_machinery, lowering, typed_passes, types
from numba.np import arrayobj

from risus_gym.rules.records import CONSTANTS

_KIND = "risus.kind"  # a global that each entry point defines: which of CONSTANTS it is built for
_BYTE = ir.IntType(8)


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_expr(self, resty: Any, expr: Any) -> Any:
        value = super().lower_expr(resty, expr)
        if expr.op == "getattr" and isinstance(self.typeof(expr.value.name), types.Record):
            for kind, constants in enumerate(CONSTANTS):
                if expr.attr in constants:
                    module = self.builder.module
                    built_for = module.globals.get(_KIND) or ir.GlobalVariable(module, _BYTE, _KIND)
                    applies = self.builder.icmp_signed("==", self.builder.load(built_for), _BYTE(kind))
                    value = self._constant_if(applies, constants[expr.attr], resty, value)
        return value

    def _constant_if(self, applies: Any, constant: Any, kind: Any, value: Any) -> Any:
        if not isinstance(kind, types.Array):
            return self.builder.select(applies, value.type(constant), value)
        view = self.context.make_array(kind)(self.context, self.builder, value)
        items = cgutils.create_constant_array(view.data.type.pointee, constant)
        stored = cgutils.global_constant(self.builder, "constant", items)
        view.data = self.builder.select(applies, self.builder.bitcast(stored, view.data.type), view.data)
        return view._getvalue()

    def _element(self, array: Any, index: Any) -> Any:
        """A pointer to one element, or None if this is any other kind of indexing."""
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        several = isinstance(index_kind, types.BaseTuple)
        kinds = list(index_kind) if several else [index_kind]
        if not isinstance(kind, types.Array) or len(kinds) != kind.ndim:
            return None
        if not all(isinstance(each, types.Integer) for each in kinds):
            return None
        context, builder, loaded = self.context, self.builder, self.loadvar(index.name)
        values = cgutils.unpack_tuple(builder, loaded) if several else [loaded]
        indices = [context.cast(builder, value, each, types.intp) for value, each in zip(values, kinds, strict=True)]
        view = context.make_array(kind)(context, builder, self.loadvar(array.name))
        return cgutils.get_item_pointer(context, builder, kind, view, indices, wraparound=False)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if (pointer := self._element(value, index)) is None:
            return super().lower_getitem(resty, expr, value, index, signature)
        kind = self.typeof(value.name)
        item = arrayobj.load_item(self.context, self.builder, kind, pointer)
        return self.context.cast(self.builder, item, kind.dtype, resty)

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        if (pointer := self._element(target_var, index_var)) is None:
            return super().lower_setitem(target_var, index_var, value_var, signature)
        kind = self.typeof(target_var.name)
        item = self.context.cast(self.builder, self.loadvar(value_var.name), self.typeof(value_var.name), kind.dtype)
        return arrayobj.store_item(self.context, self.builder, kind, item, pointer)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "risus_lowering"
    lowering_class = _Lower


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A translated function, waiting to be linked into an entry point."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _Whole(_Part):
    """An entry point with everything that it calls."""

    kind = 0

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
        definition = llvm.parse_assembly(f"@{_KIND} = constant i8 {self.kind}")
        definition.data_layout, definition.triple = module.data_layout, module.triple
        module.link_in(definition)
        module.get_global_variable(_KIND).linkage = llvm.Linkage.internal
        for function in module.functions:
            if not function.is_declaration and function.name not in exported:
                function.linkage = llvm.Linkage.internal

        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = bool(CONSTANTS[self.kind])
        tuning.loop_interleaving = tuning.loop_vectorization = tuning.slp_vectorization = False
        passes = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes.getModulePassManager().run(module, passes)
        module.verify()
        self._finalize_final_module()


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


def entry_pipeline(kind: int) -> type:
    """The pipeline for an entry point that is built for one of `CONSTANTS`."""
    return type("EntryPipeline", (_Pipeline,), {"library_class": type("Whole", (_Whole,), {"kind": kind})})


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
