"""How fields and array elements are read and written. It differs from Numba's own way in three things:

- A field is read from its constant, if the variant has one for it.
- An index is never negative, so indexing makes no test for it.
- A function carries the hint that it was marked with.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, lowering, types
from numba.np import arrayobj

from risus_gym.jit.backend.typemap import RecordType
from risus_gym.jit.constants import field_name


class Lower(lowering.Lower):  # type: ignore[misc]
    """Numba's step from typed code to LLVM, with the three differences above."""

    def setup_function(self, fndesc: Any) -> None:
        """Begin a function, with any hint that it was marked with."""
        super().setup_function(fndesc)
        for attribute in getattr(self.func_ir.func_id.func, "llvm_attributes", ()):
            self.function.attributes.add(attribute)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        """Read a record's field from its constant, if it has one. Any other expression is left to Numba."""
        if expr.op != "getattr" or not isinstance(kind := self.typeof(expr.value.name), RecordType):
            return super().lower_expr(resty, expr)
        # Each field has a global, which the pipeline points at the field's constant or leaves null.
        context = self.context
        builder = self.builder
        name = field_name(kind.kind, expr.attr)
        record = self.loadvar(expr.value.name)
        known = builder.load(self.module.globals.get(name) or ir.GlobalVariable(self.module, cgutils.voidptr_t, name))
        source = builder.select(cgutils.is_null(builder, known), record, builder.bitcast(known, record.type))
        value = arrayobj.record_getattr(context, builder, kind, source, expr.attr)
        return context.cast(builder, value, kind.typeof(expr.attr), resty)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        """Read an array's element with no test for a negative index."""
        if (pointer := self._element(value, index)) is None:
            return super().lower_getitem(resty, expr, value, index, signature)
        kind = self.typeof(value.name)
        item = arrayobj.load_item(self.context, self.builder, kind, pointer)
        return self.context.cast(self.builder, item, kind.dtype, resty)

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        """Write an array's element with no test for a negative index."""
        if (pointer := self._element(target_var, index_var)) is None:
            return super().lower_setitem(target_var, index_var, value_var, signature)
        kind = self.typeof(target_var.name)
        item = self.context.cast(self.builder, self.loadvar(value_var.name), self.typeof(value_var.name), kind.dtype)
        if isinstance(kind.dtype, types.Record):
            return cgutils.raw_memmove(self.builder, pointer, item, cgutils.intp_t(kind.dtype.size), 1)
        return arrayobj.store_item(self.context, self.builder, kind, item, pointer)

    def _element(self, array: Any, index: Any) -> Any:
        """A pointer to one element, or None if this is any other kind of indexing."""
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        several = isinstance(index_kind, types.BaseTuple)
        kinds = list(index_kind) if several else [index_kind]
        if not isinstance(kind, types.Array) or len(kinds) != kind.ndim:
            return None
        if not all(isinstance(each, types.Integer) for each in kinds):
            return None
        context = self.context
        builder = self.builder
        loaded = self.loadvar(index.name)
        values = cgutils.unpack_tuple(builder, loaded) if several else [loaded]
        indices = [context.cast(builder, value, each, types.intp) for value, each in zip(values, kinds, strict=True)]
        view = context.make_array(kind)(context, builder, self.loadvar(array.name))
        return cgutils.get_item_pointer(context, builder, kind, view, indices, wraparound=False)
