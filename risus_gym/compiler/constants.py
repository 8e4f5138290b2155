"""Record fields whose values are known before an entry point is built.

The optimiser drops whatever those values rule out, so a build for duels never tests for teams, with no
second copy of the rules in the source.
"""

import zlib
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

# For each known field, its `field_name` and a record that holds its value.
Constants: TypeAlias = frozenset[tuple[str, bytes]]
NO_CONSTANTS: Constants = frozenset()
FIELD_PREFIX = "risus.field."


def field_name(fields: Iterable[str], field: str) -> str:
    """Names one field of the record type that has these fields."""
    return f"{FIELD_PREFIX}{zlib.crc32(' '.join(sorted(fields)).encode()):x}.{field}"


def constants(kind: np.dtype[np.void], /, **values: Any) -> Constants:
    """These fields have these values in every record of this kind. A build that knows one must not change it."""
    known = set()
    for field, value in values.items():
        record = np.zeros(1, kind)
        record[field] = value
        known.add((field_name(kind.names or (), field), record.tobytes()))
    return frozenset(known)
