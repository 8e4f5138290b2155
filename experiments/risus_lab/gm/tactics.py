"""A tactics card with its heading, notes and figures, for the page and the terminal alike."""

from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from risus_agents.export.cards.card import FOE, Card, Manner, card_from_an_npc, estimated_card, exact_card
from risus_agents.export.cards.editing import USUAL_LINES
from risus_agents.export.cards.instructions import BIGGEST
from risus_agents.export.cards.playouts import Foe
from risus_agents.export.cards.unknown_foes import against_unknown_parties
from risus_agents.export.cards.vocabulary import TEAM
from risus_agents.export.cards.wording import Section
from risus_gym.analysis.solution import replying_to, solve
from risus_gym.base.errors import RisusError, TooLargeError
from risus_gym.base.names import find
from risus_gym.base.phrases import count, listed
from risus_gym.game.agent import Agent
from risus_gym.game.aims import check_aim, read_aim
from risus_gym.game.built_in import PERFECT
from risus_gym.game.changes import summaries
from risus_gym.game.fight import Fight
from risus_gym.game.judged import Judged
from risus_gym.game.levels import LEVELS, Noisy
from risus_gym.game.players import Optimal, Scripted
from risus_gym.game.temperaments import TEMPERAMENTS, blend
from risus_gym.scenario.model import Scenario, fighters_of

CARD_STATES = 2_000_000
CARD_LEVELS = (*LEVELS, PERFECT)


@dataclass(frozen=True)
class CardOrder:
    """What card is wanted."""

    scenario: Scenario
    side: int = 1
    party: int | None = None  # so many unknown characters stand in for the other side
    level: str = PERFECT
    temperaments: tuple[str, ...] = ()
    lines: int = USUAL_LINES
    max_states: int = CARD_STATES
    against: str | None = None  # an agent, in place of best play
    aim: tuple[str, ...] = ()


@dataclass(frozen=True)
class WrittenCard:
    """All the text of a card."""

    title: str
    npcs: list[str]
    foes: list[str]
    sections: list[Section]
    notes: list[str]
    figures: str


def written(order: CardOrder) -> WrittenCard:
    """Make the card that is ordered. Raises `RisusError` for an unknown name, or if the side never has a choice."""
    scenario, side = order.scenario, order.side
    level = CARD_LEVELS[find(order.level, CARD_LEVELS, "level")]
    temperaments = sorted({[*TEMPERAMENTS][find(each, [*TEMPERAMENTS], "temperament")] for each in order.temperaments})
    fights = [Fight(scenario)] if order.party is None else against_unknown_parties(scenario, side, order.party)
    manner = Manner(order.lines, LEVELS.get(level), blend(temperaments) if temperaments else None)
    card = _card(fights, order, manner)
    if not card.sections:
        raise RisusError(f"{scenario.side_names[side]} never has a choice to make in this fight.")
    nature = " ".join(temperaments if level == PERFECT else [*temperaments, level])
    npc = f"{scenario.side_names[side]} ({nature})" if nature else scenario.side_names[side]
    if order.party is None:
        foe = scenario.side_names[1 - side]
    else:
        foe = "an unknown character" if order.party == 1 else f"{order.party} unknown characters"
    if order.against:
        foe += f" ({order.against})"
    if order.aim:
        foe += f", with the aim {read_aim(order.aim)}"
    return WrittenCard(
        title=f"Tactics for {npc} against {foe}",
        npcs=_roster(fights[0], side),
        foes=_roster(fights[0], 1 - side) if order.party is None else [],
        sections=card.sections,
        notes=_notes(card, scenario, side),
        figures=_figures(card, order),
    )


def _card(fights: list[Fight], order: CardOrder, manner: Manner) -> Card:
    side = order.side
    opponent = None
    if order.against:
        from risus_agents.loading.names import load_agent  # the site leaves that folder out, and names no opponent

        opponent = load_agent(order.against)
    aim = read_aim(order.aim) if order.aim else None
    if aim:
        check_aim(aim, fights[0], side)
    if len(fights) == 1:
        with suppress(TooLargeError):
            solution = solve(fights[0], max_states=order.max_states)
            return exact_card(replying_to(solution, opponent, side, aim), side, manner)
    if not aim and not opponent:
        return estimated_card(fights, side, manner)
    if not aim and (foe := _as_the_judge_plays(opponent)):
        return estimated_card(fights, side, manner, against=foe)
    if order.party is not None:
        raise RisusError("A card for an aim, or against that agent, needs one known fight. Give the party's sheets.")
    return _card_by_training(order, manner)


def _as_the_judge_plays(opponent: Agent | None) -> Foe | None:
    if isinstance(opponent, Scripted):
        return Foe(style=opponent.style)
    if type(opponent) is Noisy:
        return Foe(temperature=opponent.temperature)
    return Foe() if isinstance(opponent, Optimal | Judged) else None


def _card_by_training(order: CardOrder, manner: Manner) -> Card:
    """The judge knows only how to win, so an NPC is trained to teach the card."""
    if not find_spec("torch"):
        raise RisusError('This fight is too large to solve, so this card needs training: pip install ".[train]".')
    from risus_agents.training.for_an_aim import train_for_an_aim
    from risus_agents.training.recipe import recipe_for_an_aim

    recipe = recipe_for_an_aim(order.scenario, order.side, order.against or PERFECT, order.aim or ["win"])
    with TemporaryDirectory() as folder:
        outcome = train_for_an_aim(recipe, Path(folder))
    return card_from_an_npc(outcome.challenge, outcome.npc, manner)


def _roster(fight: Fight, side: int) -> list[str]:
    """Fighters who are alike share a line."""
    alike: dict[str, list[str]] = {}
    for name, summary in summaries(fight.start, side).items():
        alike.setdefault(summary, []).append(name)
    return [f"{listed(names)}: {summary}" for summary, names in alike.items()]


def _notes(card: Card, scenario: Scenario, side: int) -> list[str]:
    said = " ".join(line for section in card.sections for line in section.lines)
    advanced = scenario.rules.system == "advanced"
    ties = any(fighter.inappropriate for fighter in fighters_of(scenario, side).values())
    weakest = "least health, and then the smallest best cliché" if advanced else "the smallest best cliché"
    notes = {
        "Follow the first line that fits and is possible.": True,
        "Of equally big clichés, take an inappropriate one, or else the one listed first.": BIGGEST in said and ties,
        f"Weakest means {weakest}.": "weakest" in said,
        "In a team, attack and defend by the team's lines.": any(section.who == TEAM for section in card.sections),
        "Roll the d6 afresh each time.": "If a d6 shows" in said,
        "Strongest means the biggest cliché.": "strongest" in said,
    }
    return [note for note, needed in notes.items() if needed]


def _figures(card: Card, order: CardOrder) -> str:
    if order.against or order.aim:
        return _figures_for_a_known_foe(card, order)
    if card.interval is None:
        return (
            f"Best play scores {card.best_score:.1f} points out of 100. This card gives up {card.regret:.1f} of them "
            f"against best play, and {card.exploitability:.1f} against a foe who has read it. Both figures are exact."
        )
    low, high = card.interval
    best = count(round(card.best_score), "point")
    return (
        f"Against an {FOE} foe, the computer scores about {best} out of 100. This card gives up "
        f"about {card.regret:.1f} of them (likely {low:.1f} to {high:.1f}). Both figures are estimated"
        + ("." if card.finished else ", and rough: its games were too long to finish.")
    )


def _figures_for_a_known_foe(card: Card, order: CardOrder) -> str:
    foe = order.against or "perfect play"
    points = f"{card.best_score:.1f} points out of 100" + (" for that aim" if order.aim else "")
    if card.interval is None:
        return f"The best reply to {foe} gets {points}. This card gives up {card.regret:.1f}. Both figures are exact."
    low, high = card.interval
    return (
        f"Against {foe}, the NPC that taught this card gets about {points}. The card gives up about "
        f"{card.regret:.1f} (likely {low:.1f} to {high:.1f}). Both figures are estimated."
    )
