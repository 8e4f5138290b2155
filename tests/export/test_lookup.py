"""Lookup tables."""

import json
import re

import numpy as np
import pytest

from risus_agents.export.lookup import lookup_table
from risus_gym import solve
from risus_gym.game.narration import roll_dice
from risus_gym.rules.faces import new_roller
from support import armed, duel, party, risus

RANGED = duel(
    armed(3, 6, drawn=False), armed(3, 5, reach=1, drawn=False, items=[{"heals": "1d6"}]), system="advanced", zones=2
)


def situation(table, position, heard):
    """What a game would know, under the documented names."""
    known = {"question": "defend" if heard else "turn"}
    known |= {f"attack.{key}": int(value) for key, value in heard.items()}
    for row, (each, listed) in enumerate(zip(position.fighters, table["fighters"], strict=True)):
        own = {"health": each.health, "zone": each.zone, "dodging": int(each.dodging), "lucky_shots": each.lucky_shots}
        own |= {f"dice{c}": cliche.dice for c, cliche in enumerate(each.cliches)}
        own |= {f"item{i}.uses": dict(each.uses_left)[name] for i, name in enumerate(listed["items"])}
        own["weapon"] = listed["weapons"].index(each.holding or "bare hands")
        known |= {f"fighter{row}.{key}": value for key, value in own.items()}
    return ",".join(str(known.get(field, 0)) for field in table["fields"])


def parsed(label, names):
    pump = re.search(r"pumping (\d)", label)
    cliche = names["cliches"].index(re.search(r"with (\w+)", label)[1])
    return {
        "cliche": cliche,
        "all_out": "all-out" in label,
        "pump": int(pump[1]) if pump else 0,
        "lucky_shot": "Lucky" in label,
    }


def assert_every_option_has_its_value(table, key, ranked):
    listed = [(table["options"][number], score) for number, score in table["values"][key]]
    assert [score for _, score in listed] == pytest.approx([1 - odds.score for _, odds in ranked], abs=1e-6)
    for option, odds in ranked:
        if " with " in option.label:
            meant = parsed(option.label, table["fighters"][1])
            rolls = [(each, score) for each, score in listed if "cliche" in each]
            [score] = [score for each, score in rolls if {name: each.get(name, False) for name in meant} == meant]
            assert score == pytest.approx(1 - odds.score, abs=1e-6)


@pytest.mark.parametrize(
    "fight", [RANGED, duel("C (3), D (2); Lucky Shots x1", "A [3], B (3); Lucky Shots x1", pumps=True)]
)
def test_a_game_that_follows_the_table_plays_best(fight):
    solution, rng, roller, answered = solve(fight), np.random.default_rng(0), new_roller(0), 0
    table = json.loads(json.dumps(lookup_table(solution, 1, values=True)))
    for _ in range(40):
        position, heard = solution.fight.start, {}
        while not position.over:
            if position.side is None:
                position, heard = roll_dice(position, roller).position, {}
                continue
            if position.side == 1 and len(position.options) > 1:
                key = situation(table, position, heard)
                number, score = table["table"][key]
                assert_every_option_has_its_value(table, key, solution.ranked(position))
                option, best = table["options"][number], solution.best(position).label
                assert score == pytest.approx(1 - solution.score(position), abs=1e-6)
                if option["action"] in ("attack", "defend"):
                    assert parsed(best, table["fighters"][1]) == {
                        key: option.get(key, False) for key in heard or parsed(best, table["fighters"][1])
                    }
                else:
                    assert best.replace("put away", "draw").startswith(option["action"])
                answered += 1
            taken = position.options[rng.integers(len(position.options))]
            attacks = position.side == 0 and taken.label.startswith(("attack", "go all-out"))
            position, heard = taken.after, parsed(taken.label, table["fighters"][0]) if attacks else {}
    assert answered > 30


def test_a_partys_table_answers_every_kind_of_question(tmp_path):
    assert (
        risus("lookup", "--scenario", "two-against-an-ogre", "--npc", "Heroes", "--out", tmp_path / "t.json").code == 0
    )
    table = json.loads((tmp_path / "t.json").read_text())
    assert {key.split(",")[0] for key in table["table"]} == {
        "turn",
        "defend",
        "form",
        "contribute",
        "lead",
        "blow",
        "regroup",
    }
    assert {len(key.split(",")) for key in table["table"]} == {len(table["fields"])}


@pytest.mark.parametrize("side", [0, 1])
def test_values_only_add_to_a_table(side):
    def moves(table):
        return {key: (table["options"][number], score) for key, (number, score) in table["table"].items()}

    solution = solve(party(["A (2), B (1)", 2], [3], pumps=True))
    plain, valued = lookup_table(solution, side), lookup_table(solution, side, values=True)
    assert set(valued) - set(plain) == {"values"}
    assert (moves(valued), valued["version"]) == (moves(plain), 1)
    for key, ranked in valued["values"].items():
        assert ranked[0] == valued["table"][key]
        assert len({json.dumps(valued["options"][number]) for number, _ in ranked}) == len(ranked) > 1
        assert [score for _, score in ranked] == pytest.approx(sorted((s for _, s in ranked), reverse=True), abs=2e-6)


def test_the_command_gives_values_when_asked():
    assert "values" not in json.loads(risus("lookup", "--scenario", "catman").out)
    valued = json.loads(risus("lookup", "--scenario", "catman", "--values").out)
    assert {len(ranked) for ranked in valued["values"].values()} == {2}
