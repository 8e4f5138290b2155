"""How fields and array elements are read and written. It differs from Numba's own way in four things:

- Integers wrap round, as dice and hashes need. Numba tells the optimiser that they never overflow.
- An index is never negative, so indexing makes no test for it.
- Each access says which field it is of, so that a write to one field leaves the others in registers.
- A field is read from its constant, if the entry point has one for it.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, lowering, types
from numba.core import ir as numba_ir
from numba.core.ir_utils import get_definition, guard
from numba.np import arrayobj

from risus_gym.compiler.constants import field_name


class Lower(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, fndesc: Any) -> None:
        super().setup_function(fndesc)
        for attribute in getattr(self.func_ir.func_id.func, "llvm_attributes", ()):
            self.function.attributes.add(attribute)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if not (name := self._field(expr)):
            return super().lower_expr(resty, expr)
        context, builder = self.context, self.builder
        kind, record = self.typeof(expr.value.name), self.loadvar(expr.value.name)
        known = builder.load(self.module.globals.get(name) or ir.GlobalVariable(self.module, cgutils.voidptr_t, name))
        source = builder.select(cgutils.is_null(builder, known), record, builder.bitcast(known, record.type))
        value = arrayobj.record_getattr(context, builder, kind, source, expr.attr)
        self._tag(kind.typeof(expr.attr), name)
        return context.cast(builder, value, kind.typeof(expr.attr), resty)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        value = super().lower_binop(resty, expr, op)
        if "nsw" in getattr(value, "flags", ()):
            value.flags.remove("nsw")
        return value

    def lower_inst(self, inst: Any) -> Any:
        result = super().lower_inst(inst)
        if isinstance(inst, numba_ir.SetAttr) and isinstance(kind := self.typeof(inst.target.name), types.Record):
            self._tag(kind.typeof(inst.attr), field_name(kind.fields, inst.attr))
        return result

    def post_lower(self) -> None:
        """Keep loops of unknown length rolled up: they are short, and unrolling them adds branches."""
        super().post_lower()
        loop = ir.MDValue(self.module, [], name=str(len(self.module.metadata)))
        loop.operands = (loop, self.module.add_metadata(["llvm.loop.unroll.runtime.disable"]))
        for block in self.function.blocks:
            if isinstance(block.terminator, ir.Branch | ir.ConditionalBranch):
                block.terminator.set_metadata("llvm.loop", loop)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if (pointer := self._element(value, index)) is None:
            if self.typeof(index.name) == types.int64:
                self.builder.assume(self.builder.icmp_signed(">=", self.loadvar(index.name), cgutils.intp_t(0)))
            return super().lower_getitem(resty, expr, value, index, signature)
        kind = self.typeof(value.name)
        item = arrayobj.load_item(self.context, self.builder, kind, pointer)
        self._tag(kind.dtype, self._field(guard(get_definition, self.func_ir, value)))
        return self.context.cast(self.builder, item, kind.dtype, resty)

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        if (pointer := self._element(target_var, index_var)) is None:
            return super().lower_setitem(target_var, index_var, value_var, signature)
        kind = self.typeof(target_var.name)
        item = self.context.cast(self.builder, self.loadvar(value_var.name), self.typeof(value_var.name), kind.dtype)
        if isinstance(kind.dtype, types.Record):
            return cgutils.raw_memmove(self.builder, pointer, item, cgutils.intp_t(kind.dtype.size), 1)
        arrayobj.store_item(self.context, self.builder, kind, item, pointer)
        return self._tag(kind.dtype, self._field(guard(get_definition, self.func_ir, target_var)))

    def _field(self, expr: Any) -> str | None:
        """The name of the record field that an expression reads, if it reads one."""
        if isinstance(expr, numba_ir.Expr) and expr.op == "getattr":
            kind = self.typeof(expr.value.name)
            return field_name(kind.fields, expr.attr) if isinstance(kind, types.Record) else None
        return None

    def _tag(self, kind: Any, field: str | None) -> None:
        """Tell alias analysis that the load or store just made is of this type of number, and of this field."""
        access = self.builder.block.instructions[-1]
        if isinstance(kind, types.Number) and isinstance(access, ir.LoadInstr | ir.StoreInstr):
            node = self.module.add_metadata(["risus"])
            for name in filter(None, (kind.name, field)):
                node = self.module.add_metadata([name, node, cgutils.intp_t(0)])
            access.set_metadata("tbaa", self.module.add_metadata([node, node, cgutils.intp_t(0)]))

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
