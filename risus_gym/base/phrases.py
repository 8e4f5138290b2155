"""Numbers and lists as they are said."""

from collections.abc import Sequence


def count(number: int, one: str, many: str | None = None) -> str:
    """Return a number with its noun, as in "1 die" or "3 dice". `many` is the plural, if adding "s" will not do."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(things: Sequence[str], joiner: str = "and") -> str:
    """Join one or more things as a sentence would: "A, B and C"."""
    return things[0] if len(things) == 1 else f"{', '.join(things[:-1])} {joiner} {things[-1]}"


def every_fight(fights: int) -> str:
    """Return "both fights", or such as "all 3 fights"."""
    return "both fights" if fights == 2 else f"all {fights} fights"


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


_FRACTIONS = (
    *((1, out_of) for out_of in (50, 30, 20, 15, 10, 8, 6, 5, 4, 3)),
    (2, 5),
    (1, 2),
    (3, 5),
    *((out_of - 1, out_of) for out_of in (3, 4, 5, 6, 8, 10, 15, 20, 30, 50)),
)


def times_in(chance: float) -> str:
    """Return a chance as people say it, such as "about 2 times in 3"."""
    if chance > 0.985:
        return "almost every time"
    if chance < 0.015:
        return "almost never"
    times, out_of = min(_FRACTIONS, key=lambda fraction: abs(fraction[0] / fraction[1] - chance))
    return "about half the time" if out_of == 2 else f"about {count(times, 'time')} in {out_of}"
