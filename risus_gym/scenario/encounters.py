"""Making an ordinary scenario of one encounter, for the party that meets it."""

from collections.abc import Iterable, Iterator, Sequence

from risus_gym.base.errors import RisusError
from risus_gym.base.names import matching, numbered
from risus_gym.base.phrases import listed
from risus_gym.base.text import did_you_mean, shorten
from risus_gym.scenario.adventure import Check, Encounter
from risus_gym.scenario.character import known_as
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter, has_nothing_usable, with_sidekicks
from risus_gym.scenario.model import USUAL_SIDES, Scenario
from risus_gym.scenario.pasted import check_side_size
from risus_gym.scenario.references import foes_label
from risus_gym.scenario.rules import Rules

Places = list[tuple[int, int]]  # of clichés: each is a fighter's place in a list, and a place on its sheet


def each_fighter(roster: Iterable[Fighter], side: str) -> list[Fighter]:
    """Return a fighter for each head and each sidekick who is brought in, with a name of its own."""
    fighters = _heads(roster, side)
    return _renamed(fighters, numbered([known_as(fighter) for fighter in fighters]))


def _heads(roster: Iterable[Fighter], side: str) -> list[Fighter]:
    fighters = []
    for entry in roster:
        check_side_size(entry.count)
        one = entry.model_copy(update={"side": side, "count": 1, "mob": entry.mob or entry.count > 1})
        head, *sidekicks = with_sidekicks(one)
        fighters += [head] * entry.count + sidekicks  # the heads share one sheet, and so its sidekicks
    return fighters


def _renamed(fighters: Sequence[Fighter], names: Sequence[str]) -> list[Fighter]:
    return [fighter.model_copy(update={"name": name}) for fighter, name in zip(fighters, names, strict=True)]


def names_in_fight(party: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    """Return what an encounter calls each head. An ally or a foe never changes the name of one of the party."""
    own = numbered(list(party))
    return (*own, *numbered([*own, *others])[len(own) :])


def cliches_called(reference: str, fighters: Sequence[Fighter]) -> Places:
    """Return the clichés that "Cliché" or "Fighter: Cliché" means, whoever has them. Whole words of a name will do."""
    places = [(i, c) for i, fighter in enumerate(fighters) for c in range(len(fighter.cliches))]
    if hits := matching(reference, [fighters[i].cliches[c].name for i, c in places], whole_words=True):
        return [places[hit] for hit in hits]
    names = [known_as(fighter) for fighter in fighters]
    in_full = [(i, c) for i, c in places if reference == f"{names[i]}: {fighters[i].cliches[c].name}"]
    owner, colon, cliche = reference.partition(":")
    if in_full or not colon:  # a name may have a colon of its own
        return in_full
    owners = matching(owner, names, whole_words=True)
    return [(i, c) for i in owners for _, c in cliches_called(cliche, [fighters[i]])]


def _unknown(key: str, references: Iterable[str], fighters: Sequence[Fighter]) -> Iterator[str]:
    names = [cliche.name for fighter in fighters for cliche in fighter.cliches]
    with_owners = [f"{known_as(fighter)}: {cliche.name}" for fighter in fighters for cliche in fighter.cliches]
    for reference in references:
        if not cliches_called(reference, fighters):
            nearest = did_you_mean(reference, with_owners if ":" in reference else names)
            yield f'{key}: nobody there has the cliché "{shorten(reference)}".{nearest}'


def unknown_in_check(check: Check, party: Sequence[Fighter]) -> Iterator[str]:
    """Yield a warning for each cliché of a check that nobody has."""
    return _unknown("check", check.cliches, party)


def fight_in_encounter(encounter: Encounter, party: Sequence[Fighter], rules: Rules) -> tuple[Scenario, list[str]]:
    """Return an encounter's fight, and a warning for each ticked cliché that nobody has.

    The party come first, under their own names. Whoever has no usable cliché, and no brevet dice, is left out.
    """
    changed = encounter.rules.model_dump(exclude_unset=True)
    if changed.get("system", rules.system) != rules.system:
        raise RisusError(f"rules: system: the whole adventure is {rules.system}, and one fight cannot change that.")
    rules = rules.model_copy(update=changed)

    heroes, foes = USUAL_SIDES
    others = [*_heads(encounter.allies, heroes), *_heads(encounter.foes, foes)]
    everyone = _renamed([*party, *others], names_in_fight(map(known_as, party), map(known_as, others)))
    warnings: list[str] = []
    for mark in ("inappropriate", "unusable"):
        warnings += _unknown(mark, getattr(encounter, mark), everyone)
        everyone = _ticked(everyone, mark, getattr(encounter, mark))

    fighters = [fighter for fighter in everyone if rules.brevet or not has_nothing_usable(fighter)]
    for side, called in zip(USUAL_SIDES, ("the party", "the foes"), strict=True):
        size = sum(fighter.side == side for fighter in fighters)
        check_side_size(size)
        if not size:
            raise RisusError(
                f"unusable: none of {called} has a cliché left. Add rules = {{ brevet = true }} to let them."
            )
    terms = {"teams": encounter.teams, "aggressor": encounter.aggressor, "first": encounter.first}
    return parse(Scenario, terms | {"rules": rules, "fighters": fighters}), warnings


def _ticked(fighters: Sequence[Fighter], mark: str, references: Sequence[str]) -> list[Fighter]:
    """The fighters, with these clichés added to those that each lists under a mark."""
    ticked = list(fighters)
    for reference in references:
        for i, c in cliches_called(reference, fighters):
            names = (*getattr(ticked[i], mark), fighters[i].cliches[c].name)
            ticked[i] = ticked[i].model_copy(update={mark: names})
    return ticked


def title_of(encounter: Encounter, fight: Scenario | None) -> str:
    """Return an encounter's name, or else a few words for what happens in it."""
    if encounter.name:
        return encounter.name
    if fight:
        return foes_label(fight)
    if encounter.check:
        return f"A check against {encounter.check.target}"
    return f"Meeting {listed([known_as(fighter) for fighter in encounter.joins])}" if encounter.joins else "A rest"
