"""Record fields whose values are known before a kernel is compiled.

The optimiser drops whatever those values rule out. So a variant for duels never tests for teams, although the
source has only one copy of the rules. Such a variant reads the constant and never the field.
"""

from functools import cache
from typing import Any, TypeAlias

from risus_gym.base.records import Record, RecordArray, columns, field_names, view

# For each known field, its `field_name` and the bytes of a record that holds its value.
Constants: TypeAlias = frozenset[tuple[str, bytes]]
NO_CONSTANTS: Constants = frozenset()
FIELD_PREFIX = "risus.field."


def field_name(kind: type[Record], field: str) -> str:
    """Return the name by which compiled code looks up a field's constant."""
    return f"{FIELD_PREFIX}{kind.__module__}.{kind.__name__}.{field}"


def constants(kind: type[Record], /, **values: Any) -> Constants:
    """Declare that these fields have these values in every record of this kind."""
    known = set()
    for field, value in values.items():
        record = kind()
        columns(record)[field] = columns(value) if isinstance(value, Record) else value
        known.add((field_name(kind, field), bytes(record)))
    return frozenset(known)


@cache
def interned(known: Constants) -> Constants:
    """Return the first set seen that is equal to this one. Finding a variant by it then takes no comparing."""
    return known


def broken_constants(known: Constants, kind: type[Record], records: RecordArray) -> list[str]:
    """Return the names of the fields in which any of these records, of this kind, differs from its constant."""
    templates = dict(known)
    broken = []
    for field in field_names(kind):
        if template := templates.get(field_name(kind, field)):
            constant = columns(view(kind, bytearray(template)))[field]
            if (records[field] != constant).any():
                broken.append(f"{kind.__name__}.{field}")
    return broken
