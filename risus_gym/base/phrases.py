"""Numbers and lists as they are said."""

from collections.abc import Sequence


def count(number: int, one: str, many: str | None = None) -> str:
    """Return a number with its noun, as in "1 die" or "3 dice". `many` is the plural, if adding "s" will not do."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(things: Sequence[str], joiner: str = "and") -> str:
    """Join one or more things as a sentence would: "A, B and C"."""
    return things[0] if len(things) == 1 else f"{', '.join(things[:-1])} {joiner} {things[-1]}"


def possessive(name: str) -> str:
    """Return "Ann's", or "Goblins'"."""
    return name + ("'" if name.endswith("s") else "'s")


def percent(chance: float, places: int = 0) -> str:
    """A chance that is rounded to neither 0% nor 100% unless it is one."""
    least = 10.0**-places
    if 1e-12 < chance < least / 200:
        return f"under {least:g}%"
    if 1 - least / 200 <= chance < 1 - 1e-12:
        return f"over {100 - least:g}%"
    return f"{abs(chance):.{places}%}"
