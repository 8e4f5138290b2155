"""Each command's documented flags and JSON keys."""

import pytest

from support import HELPERS, STORED, answer, assert_kept, assert_keys, output, risus

DUEL = ["Robot: Infernal Device (3)", "Catman: Super Hero (4)"]
SCORE = pytest.approx(0.3506, abs=1e-4)
FIGURES = "score win draw loss exchanges lost interval"
FIGHT_FLAGS = (
    "scenario ally foe rule teams contributes leads inappropriate unusable tough frail fast weapon health dice first"
)


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        *((command, FIGHT_FLAGS) for command in ("advise", "forecast", "play", "balance", "card", "lookup")),
        ("bench", "address"),
        ("train", "address"),
    ],
)
def test_a_command_knows_the_flags_that_it_shares(command, flags):
    """Flags are parsed before help is given, so this runs nothing."""
    output(command, *(f"--{flag}=x" for flag in flags.split()), "--help")
    assert risus(command, "--nonsense=x", "--help").code == 2


def test_sheet(tmp_path):
    text, path = "Maelis: Candle Witch [3]", tmp_path / "sheet.txt"
    path.write_text(text)
    cliches = [{"name": "Candle Witch", "dice": 3, "sides": 6, "double_pump": True}]
    for source in (text, path, "-"):
        read = answer("sheet", source, stdin=text)
        assert_kept({"name": "Maelis", "lucky_shots": 0, "warnings": [], "cliches": cliches}, read)
    assert "Candle Witch" in output("sheet", path)


def test_schema():
    assert all(f'"{key}"' in output("schema") for key in ("rules", "fighters", "aggressor", "first", "order"))


def test_advise():
    assert "Infernal Device" in output("advise", *DUEL)
    advice = answer("advise", *DUEL)
    assert_keys(advice, f"{FIGURES} unit exact options outlooks without_all_out headline assumptions warnings")
    assert_keys(advice["options"][0], f"{FIGURES} label all_out inappropriate")
    assert_keys(advice["outlooks"][0], f"{FIGURES} title chance expected prompt options")
    assert_keys(advice["without_all_out"], FIGURES)
    assert (advice["score"], advice["exact"], advice["unit"]) == (SCORE, True, "dice")
    assert answer("advise", *DUEL, "--max-states", 1)["exact"] is False


def test_bad_input_exits_with_2_and_says_why_on_stderr():
    ran = risus("advise", *DUEL, "--rule", "ties=sideways")
    assert (ran.code, ran.out) == (2, "")
    assert "ties" in ran.err


@pytest.mark.parametrize(
    ("flags", "score"),
    [
        ("--against cautious", 0.4905671),
        ("--inappropriate Poet --unusable Cook --dice Viking=2 --first Troll", 0.1930622),
        ("--rule pumps=true --attacked-with Lurker --all-out --pump 1 --lucky-shot --target Ann", 0.6959622),
        ("--tough Viking --frail Lurker --fast Poet --health Ann=3 --weapon Ann=medium", 0.6207295),
        ("--health Ann=3 --health Troll=3 --weapon Ann=2d6,sheathed,reach=1,uses=1,name=axe", 0.5166195),
    ],
)
def test_the_flags_of_a_duel(flags, score):
    sheets = ["Ann: Viking (3), Poet (2), Cook (1)", "Troll: Lurker (4)\nLucky Shots: 1"]
    assert answer("advise", *sheets, *flags.split())["score"] == pytest.approx(score, abs=1e-6)


def test_allies_and_foes_join_their_sides():
    def score(*flags):
        return answer("advise", *DUEL, "--rule", "all_out=never", *flags)["score"]

    assert score("--foe", "Imp: Pest (2)") < score() < score("--ally", "Osk: Goatherd (2)")


def test_play():
    flags = ["--against", "perfect", "--side", "Catman", "--seed", 1, "--max-states", 100_000]
    first, again = (output("play", *DUEL, *flags, stdin="hint\n1\nundo\n1\nquit\n") for _ in range(2))
    assert "Super Hero" in first
    assert first == again


def test_balance_sizes_a_foe():
    found = answer("balance", *DUEL, "--win", 35, "--resize", "Catman", "--players", "best", "--max-states", 100_000)
    assert_keys(found, "foe target assumptions candidates tried")
    assert_keys(found["candidates"][0], f"{FIGURES} dice scenario")
    assert [size["score"] for size in found["tried"] if size["dice"] == 4] == [SCORE]


def test_balance_ranks_the_builds():
    ranked = answer("balance", "Rat: Gnawer (1)", "--builds", "--appropriate-count", 1, "--rule", "all_out=never")
    assert_keys(ranked, "field four_four_two assumptions builds")
    assert_keys(ranked["builds"][0], "rank label score exact dice double_pump lucky_shots against")
    assert len(ranked["builds"]) == 93


@pytest.mark.parametrize(("command", "flags"), [("card", ["--lines", 1]), ("lookup", [])])
def test_an_export_replaces_a_file_only_when_forced(tmp_path, command, flags):
    path = tmp_path / "npc.txt"
    path.write_text("mine")
    export = [command, *DUEL, "--npc", "Robot", *flags, "--out", path]
    assert (risus(*export).code, path.read_text()) == (2, "mine")
    output(*export, "--force")
    assert "Infernal Device" in path.read_text(encoding="utf-8")


def test_bench_grades_an_agent_of_ones_own():
    agents = [f"{HELPERS / 'gambler.py'}:Gambler", "berserker"]
    flags = ["--only", "--scenario", "catman", "--rule", "ties=both", "--plays", 10, "--seed", 1, "--mistakes", 0]
    results = answer("bench", *agents, *flags, "--workers", 1, "--backend", "local")
    best, one, other = (agent["regret"] for agent in results["agents"])
    assert best == pytest.approx(0, abs=1e-6)
    assert one == pytest.approx(other)
    assert one > 0


def test_bench_finds_an_agent_in_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "local_agent.py").write_bytes((HELPERS / "gambler.py").read_bytes())
    monkeypatch.chdir(tmp_path)
    assert "Gambler" in output("bench", "local_agent:Gambler", "--only", "--scenario", "catman", "--workers", 1)


@pytest.mark.filterwarnings("ignore::risus_agents.OutsideTrainingWarning")
@pytest.mark.parametrize(
    ("suite", "agent", "fights"), [("advanced", "turtle", 1), ("party", STORED / "b0d98c3/run", 4)]
)
def test_bench_has_its_other_suites(suite, agent, fights):
    results = answer("bench", agent, "greedy", "--only", "--suite", suite, "--fights", fights, "--workers", 1)
    assert "greedy" in [agent["name"] for agent in results["agents"]]


@pytest.mark.parametrize("name", ["demo", "duel-self-play", "advanced-self-play", "duel", "advanced", "party"])
def test_train_finds_a_bundled_recipe_and_keeps_out_of_a_used_folder(tmp_path, name):
    (tmp_path / "mine.txt").write_text("mine")
    ran = risus("train", name, "--out", tmp_path)
    assert ran.code == 2
    assert tmp_path.name in "".join(ran.err.split())


def test_study_takes_its_flags(tmp_path):
    """A whole study is slow, so this one stops at its rule."""
    ran = risus("study", "--out", tmp_path, "--force", "--rule", "ties=sideways")
    assert ran.code == 2
    assert "ties" in ran.err


def test_speed():
    assert_keys(answer("speed", "tables")[0], "work ours baseline unit ratio")
    ran = risus("speed", "envs", "training", "solver", "advice", "growth", "nonsense")
    assert ran.code == 2
    assert "nonsense" in ran.err
