"""Tactics cards and lookup tables."""

import json
import re

import numpy as np
import pytest

from risus_agents.export.card import make_card
from risus_agents.export.lookup import lookup_table
from risus_gym import solve
from risus_gym.game.fight import new_roller
from risus_gym.game.narration import roll_dice
from support import armed, duel, party, risus

RANGED = duel(
    armed(3, 6, drawn=False), armed(3, 5, reach=1, drawn=False, items=[{"heals": "1d6"}]), system="advanced", zones=2
)


class ByHand:
    """Reads a lone NPC's card as a GM would."""

    def __init__(self, lines):
        self.lines = lines

    def act(self, batch):
        return [
            self.all_out(*(each.cliches[0].dice for each in batch.position(row).fighters)) for row in range(len(batch))
        ]

    def all_out(self, foe, me):
        facts = {"smaller than": me < foe, "bigger than": me > foe, "the same size as": me == foe}

        def holds(condition):
            if found := re.fullmatch(r"(your|the foe's) .* is at (\d+) or (less|more)", condition):
                dice = me if found[1] == "your" else foe
                return dice <= int(found[2]) if found[3] == "less" else dice >= int(found[2])
            found = re.fullmatch(r"your biggest cliché is (not )?(.*) the foe's", condition)
            return facts[found[2]] != bool(found[1])

        for line in self.lines:
            if not line.startswith("If ") or all(map(holds, line[3:].partition(",")[0].split(" and "))):
                return int("all-out" in line)
        raise AssertionError("The card has no last resort.")


@pytest.mark.parametrize("lines", [0, 1, 4])
def test_a_card_run_by_hand_loses_exactly_what_it_says(lines):
    solution = solve(duel(6, 5))
    card = make_card(solution, 1, lines)
    reader = ByHand(card.sections["When you attack"])
    assert len(reader.lines) <= lines + 1
    assert card.regret == pytest.approx(
        100 * (solution.played_by("optimal", reader).score() - solution.score()), abs=1e-9
    )
    assert card.exploitability == pytest.approx(
        100 * (solution.played_by(None, reader).score() - solution.score()), abs=1e-9
    )


@pytest.mark.parametrize(
    "fight", [RANGED, duel(4, "A [3], B (3); Lucky Shots x1", pumps=True), party([3, 2], ["A (5), B (2)"])]
)
def test_lines_make_a_card_much_better(fight):
    solution = solve(fight)
    assert make_card(solution, 1, 6).exploitability < make_card(solution, 1, 0).exploitability / 2


def test_the_card_command(tmp_path):
    ran = risus("card", "--scenario", "catman", "--out", tmp_path / "card.txt")
    assert ran.out == (tmp_path / "card.txt").read_text(encoding="utf-8")
    assert ran.out.startswith("Tactics for Robot against Catman")
    assert "--force" in risus("card", "--scenario", "catman", "--out", tmp_path / "card.txt").err
    assert "is a directory" in risus("card", "--scenario", "catman", "--out", ".", "--force").err
    assert "B: Y (3); inappropriate: Y\n" in risus("card", "A: X (3)", "B: Y (3)", "--inappropriate", "Y").out


@pytest.mark.parametrize("system", ["classic", "advanced"])
def test_a_card_for_several_npcs_gives_each_kind_its_lines(system):
    foes = [
        {"cliches": sheet, "side": "Foes", "max_health": 2} for sheet in ("King: Rat (2), Sneak (1)", "Rats (1) x2")
    ]
    solution = solve({"rules": {"system": system}, "fighters": [{"cliches": "Tam (2)", "max_health": 2}, *foes]})
    bare, full = (make_card(solution, 1, lines) for lines in (0, 3))
    assert {title.partition(". ")[0] for title in full.sections} == {"King", "Rats 1 and Rats 2"}
    assert full.exploitability < bare.exploitability


def test_the_fallback_lines_of_several_npcs_cost_what_following_them_costs():
    class Apart:
        def act(self, batch):
            """Never all-out, and never a team."""
            wanted = [not any(word in name for word in ("all", "team")) for name in batch.action_names]
            return (batch.mask * (1 + np.array(wanted))).argmax(axis=1)

    solution = solve(party([3], [2, 2]))
    lost = 100 * (solution.played_by(None, Apart()).score() - solution.score())
    assert make_card(solution, 1, 0).exploitability == pytest.approx(lost)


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


@pytest.mark.parametrize(
    "fight", [RANGED, duel("C (3), D (2); Lucky Shots x1", "A [3], B (3); Lucky Shots x1", pumps=True)]
)
def test_a_game_that_follows_the_table_plays_best(fight):
    solution, rng, roller, answered = solve(fight), np.random.default_rng(0), new_roller(0), 0
    table = json.loads(json.dumps(lookup_table(solution, 1)))
    for _ in range(40):
        position, heard = solution.fight.start, {}
        while not position.over:
            if position.side is None:
                position, heard = roll_dice(position, roller).position, {}
                continue
            if position.side == 1 and len(position.options) > 1:
                number, score = table["table"][situation(table, position, heard)]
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
