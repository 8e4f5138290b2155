"""`risus play`, its menu and review, and the session that it shares with the page."""

import io
import re
import subprocess
import sys

import pytest

from risus_agents.loading.names import load_agent
from risus_gym.analysis.adviser import Adviser
from risus_gym.base.errors import RisusError
from risus_gym.game.fight import Fight
from risus_gym.game.moves import Move, move_of, option_for
from risus_gym.scenario.fields import parse
from risus_lab.cli import main
from risus_lab.gm.review import review
from risus_lab.gm.session import Event
from risus_lab.gm.sparring.menu import Menu
from support import session_of

DUEL = ("Catman: Super Hero (4)", "Robot: Infernal Device (3)")
ALWAYS_FIRST = "1\n" * 200


@pytest.fixture
def play(monkeypatch, capsys):
    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["risus", "play", *arguments])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed) if isinstance(typed, str) else typed)
        monkeypatch.setattr("warnings.showwarning", None)  # `main` replaces it
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        return ended.value.code, printed.out, printed.err

    return run


def account(out):
    return [float(figure) for figure in re.findall(r"  ([+-]?\d+\.\d) *$", out.partition("\nReview")[2], re.M)]


def played_out(adviser, names, seed):
    session, agents = session_of(adviser), [load_agent(name) if isinstance(name, str) else name for name in names]
    while session.play_on(agents, seed, roll=True):
        pass
    return session


def test_with_no_fight_given_an_example_is_played_to_a_review_that_adds_up(play):
    code, out, _ = play("--seed", "3", typed=ALWAYS_FIRST)
    assert code == 0
    assert "example" in out
    assert re.search(r"rolls [1-6 ]+", out)
    *parts, result = account(out)
    assert len(parts) == 4
    assert sum(parts) == pytest.approx(result)
    assert result in (0, 50, 100)


def test_a_seed_repeats_the_fight_and_other_seeds_do_not(play):
    stories = [play(*DUEL, "--seed", seed, typed=ALWAYS_FIRST)[1].partition("(q).")[2] for seed in "112"]
    assert stories[0] == stories[1] != stories[2]


def test_a_bad_entry_asks_again_and_a_hint_gives_the_odds(play):
    _, out, _ = play(*DUEL, "--seed", "1", typed="banana\n7\n1 pump 1\n1 lucky\nundo\n\nhint\nq\n")
    for answer in ("is not an option", "no option 7", "cannot be pumped", "no Lucky Shot", "nothing to undo"):
        assert answer in out
    assert "Best is 1: attack with Super Hero" in out
    assert "71.4%" in out
    assert "of ordinary rolls, so time is on your side" in out
    assert account(out) == [71.4, 0, 0, 0, 71.4]


def test_an_entry_in_another_encoding_is_only_a_bad_entry(play):
    code, out, _ = play(*DUEL, typed=io.TextIOWrapper(io.BytesIO("é\nq\n".encode("cp1252")), "utf-8"))
    assert (code, "is not an option" in out) == (0, True)


def test_an_undone_choice_is_not_reviewed(play):
    sheets = ("A: Knight (9)", "B: Ogre (9)", "--rule", "system=advanced", "--against", "perfect", "--seed", "1")
    _, out, _ = play(*sheets, "--first", "A", typed="3\nundo\nquit\n")
    assert "taken back" in out
    assert "You made no choices." in out


def test_the_costliest_choice_is_named_with_the_better_one(play):
    _, out, _ = play(*DUEL, "--against", "perfect", "--seed", "1", typed="2\nq\n")
    assert "was to go all-out with Super Hero: it was 16.2 points better to attack with Super Hero" in out
    assert account(out)[2:4] == [-16.2, 0]


@pytest.mark.parametrize("side", ["2", "robot"])
def test_the_second_side_sees_its_own_score(play, side):
    _, out, _ = play(*DUEL, "--side", side, "--seed", "1", typed=ALWAYS_FIRST)
    assert "You play Robot against Catman" in out
    assert account(out)[0] == 28.6
    assert account(out)[-1] == (100 if "Victory for Robot" in out else 0 if "Victory for Catman" in out else 50)


def test_a_gauntlet_tells_the_fallen_from_the_waiting(play):
    _, out, _ = play("--scenario", "gauntlet", "--seed", "1", typed=ALWAYS_FIRST)
    assert "Rats: out\n  Press Gang: Cudgel-Happy Recruiters (" in out
    assert "Fight 2 of 3 begins." in out
    assert "Bosun: waiting for fight 3" in out


PARTY = ("Ann: Knight (4)", "Ogre: Bully (7)", "--ally", "Bo: Page (3)", "--rule", "all_out=never", "--seed", "1")


def test_a_party_fight_prints_only_what_changed_and_does_not_ask_about_staying(play):
    story = play(*PARTY, typed=ALWAYS_FIRST)[1].partition("\nReview")[0]
    assert story.count(" rolls ") >= 2 * 5
    assert (story.count("stay together"), story.count("  Ogre: Bully")) == (0, 1)


def test_the_team_command_asks_about_disbanding(play):
    out = play(*PARTY, typed="team\n1\nstatus\nteam\n" + ALWAYS_FIRST)[1]
    assert "not fighting as a team" in out
    assert "team helper with Page" in out
    assert "2. disband" in out


class Interrupted(io.StringIO):
    def readline(self, *_):
        raise KeyboardInterrupt


@pytest.mark.parametrize("typed", ["", Interrupted()])
def test_end_of_input_and_ctrl_c_end_with_a_review(play, typed):
    code, out, err = play(*DUEL, "--seed", "1", typed=typed)
    assert code == 0
    assert "Where you stopped" in out
    assert "Traceback" not in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("--against", "novis"), "novice"), (("--side", "3"), "--side"), (("A (3)",), "two sheets")],
)
def test_bad_flags_exit_2(play, arguments, cause):
    code, out, err = play(*arguments)
    assert (code, out) == (2, "")
    assert cause in err


def test_an_estimated_review_says_so_and_adds_up(play):
    _, out, _ = play(*DUEL, "--max-states", "1", "--seed", "2", typed="h\n" + ALWAYS_FIRST)
    assert "estimated, since" in out
    assert "Review (estimated)" in out
    *parts, result = account(out)
    assert len(parts) == 5
    assert sum(parts) == pytest.approx(result)


def test_the_menu_is_short_and_reaches_every_option():
    position = Fight("starting-characters").start
    menu = Menu(position)
    assert (len(position.options), len(list(menu.lines()))) == (36, 4)
    assert [menu.read(menu.entry(option)) for option in position.options] == list(position.options)
    assert menu.read("3 L p2").label == "attack with Pastry Chef, pumping 2 dice and spending a Lucky Shot"
    with pytest.raises(RisusError, match="at most 2 dice"):
        menu.read("3 pump 3")


@pytest.mark.parametrize("name", ["starting-characters", "two-against-an-ogre", "gauntlet", "bob-and-randy"])
def test_reviews_add_up_and_best_play_gives_up_nothing(name):
    adviser, agents = Adviser(Fight(name)), [load_agent("random"), load_agent("optimal")]
    for seed in range(10):
        session = played_out(adviser, agents, seed)
        ours, theirs = review(session, 0), review(session, 1)
        for told in (ours, theirs):
            assert told.start + told.luck + told.choices + told.foes_choices == pytest.approx(told.end, abs=1e-6)
        assert ours.end == session.position.score == 1 - theirs.end
        assert (ours.foes_choices, theirs.choices, theirs.foes_choices) == pytest.approx(
            (0, 0, -ours.choices), abs=1e-6
        )
        assert not theirs.mistakes
        assert all(len(step.before.options) != 1 for step in session.steps)
        assert all(option_for(s.before, move_of(o)).after == o.after for s in session.steps for o in s.before.options)
        replayed = session_of(adviser, [parse(Event, step.event.to_dict()) for step in session.steps])
        assert [step.lines for step in replayed.steps] == [step.lines for step in session.steps]


def test_luck_averages_out():
    adviser, agents = Adviser(Fight("catman")), [load_agent("berserker"), load_agent("cautious")]
    luck = [review(played_out(adviser, agents, seed), 0).luck for seed in range(200)]
    assert abs(sum(luck) / len(luck)) < 0.11  # three standard errors


def test_an_event_that_does_not_fit_changes_nothing():
    session = session_of(Adviser(Fight("catman")))
    options = [(), (0, 0), (0, 0, 0, 0), Move("attack", pump=1), Move("defend"), Move("attack", 1), Move("flee")]
    for event in (Event(roll=1), Event(amount=2), *(Event(option=option) for option in options)):
        with pytest.raises(RisusError):
            session.apply(event)
    assert session.steps == []


def test_an_order_that_the_initiative_dice_cannot_give_is_refused():
    fighters = [{"cliches": "Hare: Sprinter (7)", "fast": ["Sprinter"]}, {"cliches": "Tortoise: Plodder (2)"}]
    session = session_of(Adviser(Fight({"rules": {"system": "advanced"}, "fighters": fighters})))
    with pytest.raises(RisusError, match="cannot give that order"):
        session.apply(Event(order=("Tortoise", "Hare")))
    assert session.apply(Event(order=("Hare", "Tortoise"))).after.prompt == "Hare's turn"


def test_help_imports_neither_numba_nor_fastapi():
    script = (
        "import sys; from risus_lab.cli import app_for\n"
        "for words in ([], ['play'], ['serve']): app_for()([*words, '--help'], standalone_mode=False)\n"
        "print('loaded', sorted({'numba', 'fastapi', 'uvicorn'} & set(sys.modules)))"
    )
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "--no-browser" in out
    assert out.endswith("loaded []\n")
