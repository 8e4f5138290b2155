"""The terminal's side of a fight: telling, asking and reviewing."""

from collections.abc import Iterable

from risus_gym.analysis.sentences import shows_draws
from risus_gym.base.errors import RisusError
from risus_gym.base.phrases import percent
from risus_gym.game.agent import Agent
from risus_lab.table.session import Event, Session, absences, key_of, seen_by
from risus_lab.table.sparring.menu import Menu
from risus_lab.table.sparring.review import review
from risus_lab.terminal import say, say_table

HELP = "Type an option's number, or hint (h), undo (u) or quit (q)."
_HINTED = 6


def play_bout(session: Session, side: int, foe: Agent, seed: int) -> None:
    """Play until the fight ends or the player leaves, then review it."""
    agents = (foe, None) if side else (None, foe)
    try:
        _tell(session.opening)
        while not session.position.over:
            if step := session.play_on(agents, seed, roll=True):
                _tell(step.lines)
            else:
                _ask(session, side)
    except (EOFError, KeyboardInterrupt):
        say("\nYou leave the fight.")
    _show_review(session, side)


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def _ask(session: Session, side: int) -> None:
    """Return once the position has changed. Quitting is the end of input."""
    position, menu, absent = session.position, Menu(session.position), absences(session.position)
    say()
    for fighter in position.fighters:
        say(f"  {fighter.name}: {absent.get(fighter.name, fighter.summary)}", "dim")
    say(f"{position.prompt}:", "bold")
    _tell(menu.lines())
    while True:
        typed = input("> ").strip()
        word = typed.lower()
        try:
            if word in ("q", "quit", "exit"):
                raise EOFError
            if word in ("h", "hint"):
                _show_hint(session, side, menu)
            elif word in ("", "?", "help"):
                _tell([*menu.lines(), HELP])
            elif word in ("u", "undo"):
                session.undo()
                say("Your last choice is taken back.")
                return
            else:
                _tell(session.apply(Event(option=key_of(menu.read(typed)))).lines)
                return
        except RisusError as error:
            say(str(error), "yellow")


def _show_hint(session: Session, side: int, menu: Menu) -> None:
    position, exact = session.position, session.adviser.exact
    ranked = [(option, seen_by(side, odds)) for option, odds in session.adviser.judge.ranked(position)[:_HINTED]]
    draws = shows_draws(odds for _, odds in ranked)
    basis = "if both sides play best from here" if exact else "estimated, since this fight is too large to solve"
    say(f"Best is {menu.entry(ranked[0][0])}: {ranked[0][0].label}. The odds, {basis}:")
    rows = []
    for option, odds in ranked:
        figures = (odds.win, odds.draw, odds.score) if draws else (odds.win,)
        rows.append([menu.entry(option), option.label, *(percent(figure, int(exact)) for figure in figures)])
    say_table(["type", "option", "win", *["both fall", "score"] * draws], rows, text_columns=2)
    if (others := len(position.options) - len(ranked)) > 0:
        say(f"Options not shown: {others}.")


def _show_review(session: Session, side: int) -> None:
    say("\nReview" if session.adviser.exact else "\nReview (estimated)", "bold")
    account = review(session, side)
    say_table(["your score (a win is 100, both falling 50)", "points"], account.rows())
    _tell(account.remarks())
