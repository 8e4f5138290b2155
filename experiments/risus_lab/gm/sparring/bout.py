"""The terminal's side of a fight: telling, asking and reviewing."""

from collections.abc import Iterable
from itertools import takewhile

from risus_gym.analysis.sentences import shows_draws
from risus_gym.analysis.why import why
from risus_gym.base.errors import RisusError
from risus_gym.base.files import being
from risus_gym.base.phrases import percent
from risus_gym.game.agent import Agent
from risus_gym.game.changes import absences
from risus_gym.game.effects import effect_of
from risus_gym.game.moves import move_of, option_for
from risus_lab.gm.review import review
from risus_lab.gm.session import STAY_TOGETHER, Event, Session, seen_by
from risus_lab.gm.sparring.menu import Menu
from risus_lab.gm.sparring.rulings import RULINGS_HELP, correction_in, save
from risus_lab.terminal import say, say_table, working

HELP = "Type an option's number, or hint (h), status (s), undo (u) or quit (q). Type help for more."
_TEAM_HELP = "Your team stays together unless you type team (t), to be asked about disbanding or dropping out."
_HINTED = 6


def play_bout(session: Session, side: int, foe: Agent, seed: int) -> None:
    """Play until the fight ends or the player leaves, then review it."""
    try:
        _Bout(session, side).play(foe, seed)
    except (EOFError, KeyboardInterrupt):
        say("\nYou leave the fight.")
    _show_review(session, side)


class _Bout:
    """Prints what has changed. How everyone stands is shown when a fight opens, and on request."""

    def __init__(self, session: Session, side: int) -> None:
        self._session = session
        self._side = side
        self._asks_team = False  # whether to ask "stay together?" between rolls
        self._explained: set[str] = set()
        self._waiting: set[str] | None = None  # the foes of later fights, when the status was last shown

    def play(self, foe: Agent, seed: int) -> None:
        session = self._session
        agents = (foe, None) if self._side else (None, foe)
        _tell(session.opening)
        while not session.position.over:
            if step := session.play_on(agents, seed, roll=True):
                _tell(step.news)
            elif not self._asks_team and option_for(session.position, STAY_TOGETHER):
                _tell(session.apply(Event(option=STAY_TOGETHER, auto=True)).news)
                self._explain("team", _TEAM_HELP)
            else:
                self._ask()

    def _explain(self, subject: str, text: str) -> None:
        if subject not in self._explained:
            self._explained.add(subject)
            say(text, "dim")

    def _show_status(self) -> None:
        position = self._session.position
        absent = absences(position)
        for fighter in position.fighters:
            say(f"  {fighter.name}: {absent.get(fighter.name, fighter.summary)}", "dim")

    def _ask(self) -> None:
        """Return once the position has changed. Quitting is the end of input."""
        session = self._session
        position = session.position
        menu = Menu(session.position)
        say()
        waiting = {name for name, why in absences(position).items() if why != "out"}
        if self._waiting != waiting:
            self._waiting = waiting
            self._show_status()
        say(f"{position.prompt}:", "bold")
        _list(menu.lines())
        for subject, tip in menu.tips():
            self._explain(subject, tip)
        while session.position is position:
            print("> ", end="", flush=True)
            with being("read", "Standard input"):
                typed = input()
            try:
                self._obey(typed.strip(), menu)
            except RisusError as error:
                say(str(error), "yellow")

    def _obey(self, typed: str, menu: Menu) -> None:
        match typed.lower():
            case "q" | "quit" | "exit":
                raise EOFError
            case "h" | "hint":
                _show_hint(self._session, self._side, menu)
            case "s" | "status":
                self._show_status()
            case "t" | "team":
                self._toggle_team()
            case "" | "?" | "help":
                commands = [HELP, _TEAM_HELP, RULINGS_HELP] if self._teamed else [HELP, RULINGS_HELP]
                _list([*menu.lines(), *(tip for _, tip in menu.tips()), *commands])
            case "u" | "undo":
                self._session.undo()
                say("Your last choice is taken back.")
                self._waiting = None
            case command if command.startswith("save "):
                say(save(self._session, typed.removeprefix(typed.split()[0]).strip()))
            case _ if correction := correction_in(typed, self._session.position, self._side):
                _tell(self._session.apply(Event(correction=correction)).lines)
                self._waiting = None
            case _:
                _tell(self._session.apply(Event(option=move_of(menu.read(typed)))).lines[1:])

    @property
    def _teamed(self) -> bool:
        return any(fighter.team_role for fighter in self._session.position.fighters if fighter.side == self._side)

    def _toggle_team(self) -> None:
        if not (self._teamed or self._asks_team):
            raise RisusError("You are not fighting as a team.")
        self._asks_team = not self._asks_team
        if not self._asks_team:
            say("Your team stays together from the next roll on.")
            return
        say("You will be asked after every roll, until you type team again.")
        steps = self._session.steps
        stays = takewhile(lambda step: step.event.option == STAY_TOGETHER, reversed(steps))
        own = [step.before.side == self._side for step in stays]
        if any(own):  # nothing has happened since, so ask now
            del steps[-1 - own.index(True) :]


def _tell(lines: Iterable[str]) -> None:
    if text := " ".join(lines):
        say(text)


def _list(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def _show_hint(session: Session, side: int, menu: Menu) -> None:
    position = session.position
    exact = session.adviser.exact
    rated = session.adviser.valuation.ranked(position)
    ranked = [(option, seen_by(side, odds)) for option, odds in rated[:_HINTED]]
    draws = shows_draws(odds for _, odds in ranked)
    basis = "if both sides play best from here" if exact else "estimated, since this fight is too large to solve"
    say(f"Best is {menu.entry(ranked[0][0])}: {ranked[0][0].label}. The odds, {basis}:")
    rows = []
    for option, odds in ranked:
        figures = (odds.win, odds.draw, odds.score) if draws else (odds.win,)
        rows.append([menu.entry(option), option.label, *(percent(figure, int(exact)) for figure in figures)])
    results = ["win", "both fall", "score"] if draws else ["win"]
    say_table(["type", "option", *results], rows, text_columns=2)
    if (others := len(position.options) - len(ranked)) > 0:
        say(f"Options not shown: {others}.")
    _list(f"{menu.entry(option)}. {effect}" for option, _ in ranked if (effect := effect_of(position, option)))
    say(why(session.adviser.valuation, position, rated))


def _show_review(session: Session, side: int) -> None:
    with working("Reviewing the fight"):
        account = review(session, side)
    say("\nReview" if account.exact else "\nReview (estimated)", "bold")
    say_table(["your score (a win is 100, both falling 50)", "points"], account.rows())
    _list(account.remarks())
