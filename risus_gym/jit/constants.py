"""Record fields whose values are known before a kernel is compiled.

The optimiser drops whatever those values rule out. So a build for duels never tests for teams, although the
source has only one copy of the rules. Such a build reads the constant and never the field.
"""

from functools import cache
from typing import Any, TypeAlias

from risus_gym.jit.records import Record, columns

# For each known field, its `field_name` and the bytes of a record that holds its value.
Constants: TypeAlias = frozenset[tuple[str, bytes]]
NO_CONSTANTS: Constants = frozenset()
FIELD_PREFIX = "risus.field."


def field_name(kind: type[Record], field: str) -> str:
    return f"{FIELD_PREFIX}{kind.__module__}.{kind.__name__}.{field}"


def constants(kind: type[Record], /, **values: Any) -> Constants:
    """These fields have these values in every record of this kind."""
    known = set()
    for field, value in values.items():
        record = kind()
        columns(record)[field] = columns(value) if isinstance(value, Record) else value
        known.add((field_name(kind, field), bytes(record)))
    return frozenset(known)


@cache
def interned(known: Constants) -> Constants:
    """The first set equal to this one. Finding a build by it then takes no comparing."""
    return known
