"""The rules, played with chosen dice."""

import pytest

from risus_gym import Fight, RisusError, load_scenario
from risus_gym.game.hands import hands
from risus_gym.game.narration import enter_amount, enter_faces, enter_order
from support import after, armed, dice_of, duel, labels, party

EXCHANGE = ("attack with Fighter", "defend with Fighter")
TEAM = ("team up", "bring Fighter", "bring Fighter", "let A lead")


def odd(dice):
    return {"cliches": dice, "inappropriate": ["Fighter"]}


def advanced(first, second, **rules):
    return duel(first, second, system="advanced", **rules) | {"first": "Red"}


@pytest.mark.parametrize(
    ("red", "blue", "rules", "faces", "left"),
    [
        (4, 4, {}, ([6] * 4, [1] * 4), [4, 3]),
        (odd(4), 4, {}, ([6] * 4, [1] * 4), [4, 1]),
        (odd(4), 4, {}, ([1] * 4, [6] * 4), [3, 4]),
        (odd(4), odd(4), {}, ([6] * 4, [1] * 4), [4, 3]),
        (odd(4), 4, {"ties": "both"}, ([2] * 4, [2] * 4), [3, 3]),
        (4, 2, {"ties": "underdog"}, ([2] * 4, [4] * 2), [3, 2]),
        (4, 2, {"compare": "highest"}, ([5] * 4, [6, 1]), [3, 2]),
    ],
)
def test_hits_cost_dice(red, blue, rules, faces, left):
    assert dice_of(after(duel(red, blue, **rules), *EXCHANGE, faces)) == left


def test_a_tie_is_rolled_again_and_nothing_is_paid_twice():
    rolling = after(duel(2, 3, pumps=True), "attack with Fighter, pumping 1 die", "defend with Fighter")
    assert after(rolling, ([2, 2, 2], [1, 2, 3])) is rolling
    assert dice_of(after(rolling, ([6, 6, 6], [1, 2, 3]))) == [1, 2]


def test_double_pumps_and_lucky_shots_add_dice_and_are_paid_for():
    fight = duel({"cliches": "Fighter [3]", "lucky_shots": 1}, 2, pumps=True)
    assert not any("3 dice" in label for label in labels(Fight(fight).start))
    rolling = after(fight, "attack with Fighter, pumping 2 dice and spending a Lucky Shot", "defend with Fighter")
    assert [hand.dice for hand in hands(rolling)] == [8, 2]
    red = after(rolling, ([6] * 8, [1, 1])).fighters[0]
    assert (red.cliches[0].dice, red.lucky_shots) == (1, 0)


def test_any_cliche_at_zero_ends_it():
    assert after(duel(1, "Big (9), Small (1)"), "attack with Fighter", "defend with Small", ([6], [1])).score == 1


def test_a_fighters_own_all_out_key_overrides_the_rule():
    start = Fight(duel({"cliches": 2, "all_out": "always"}, 2, all_out="never")).start
    assert labels(start) == ["go all-out with Fighter"]
    assert labels(after(start, labels(start)[0], "defend with Fighter", ([6, 2], [5, 3]))) == ["attack with Fighter"]


def test_bob_has_14_health_and_randy_7():
    assert [each.health for each in Fight("bob-and-randy").start.fighters] == [14, 7]


def test_each_hit_is_a_damage_roll_and_a_fallen_fighter_still_strikes():
    hit = after(advanced(armed(2, 3), armed(2, 3)), "go all-out with Fighter", EXCHANGE[1], ([6, 1], [5, 2]))
    assert enter_amount(enter_amount(hit, 4).position, 3).position.score == 0.5


def test_a_dodger_rolls_two_more_dice_and_deals_nothing_until_its_next_turn():
    rolling = after(advanced(armed(1), armed(1)), "dodge", *EXCHANGE)
    assert [hand.dice for hand in hands(rolling)] == [1, 3]
    next_turn = after(rolling, ([1], [6, 6, 6]))
    assert (next_turn.prompt, next_turn.fighters[0].dodging, next_turn.fighters[1].health) == ("Red's turn", False, 10)


def test_reach_and_ground():
    start = Fight(advanced(armed(1), armed(1, reach=1), zones=2)).start
    assert labels(start) == ["put away sword", "advance", "dodge", "wait"]
    assert after(start, "wait", *EXCHANGE, ([1], [6])).prompt == "Red's turn"  # Red's sword can't answer
    together = after(start, "advance", "wait")
    assert {"retreat", "attack with Fighter"} <= set(labels(together))
    assert "advance" not in labels(together)


def test_a_grenade_is_spent_by_attacking_and_is_no_use_in_defence():
    sapper = {"cliches": 1, "weapons": [{"name": "grenade", "damage": "2d6", "uses": 1, "drawn": True}]}
    start = Fight(advanced(sapper, 1)).start
    assert after(start, "wait", *EXCHANGE, ([1], [6])).prompt == "Red's turn"
    thrown = enter_amount(after(start, *EXCHANGE, ([6], [1])), 9).position
    assert (thrown.fighters[0].holding, thrown.fighters[1].health) == ("bare hands", 1)
    assert "draw grenade" not in labels(after(thrown, "wait"))


def test_healing_stops_at_full_health():
    healing = after(advanced(armed(1, 10, items=[{"heals": "1d6"}]) | {"health": 8}, 1), "use potion")
    assert enter_amount(healing, 6).position.fighters[0].health == 10


def test_the_aggressor_loses_when_time_runs_out():
    assert after(advanced(1, 1, round_limit=2), *["wait"] * 4).score == 0
    assert after(advanced(1, 1) | {"aggressor": "Blue"}, *["wait"] * 200).score == 1


def test_initiative_holds_for_the_whole_fight():
    start = enter_order(Fight(party([1, 1], [1], system="advanced")).start, ["B", "U", "A"]).position
    assert [after(start, *["wait"] * n).prompt[0] for n in range(6)] == list("BUABUA")


def test_classic_sides_alternate_and_then_the_rest_act():
    position, order = after(party([9, 9, 9], [9]), "fight apart"), ""
    for _ in range(5):
        order += position.prompt[0]
        rolling = position.options[0].after.options[0].after
        position = after(rolling, tuple([face] * hand.dice for face, hand in zip((6, 1), hands(rolling), strict=True)))
    assert order == "AUBCA"


def test_a_gauntlet_carries_losses_over_and_gives_some_back():
    run = party([{"cliches": 4, "lucky_shots": 1}], [1, {"cliches": 2, "wave": 2}], recover=1, pumps=True)
    attack = "attack U with Fighter, pumping 3 dice and spending a Lucky Shot"
    second = after(run, attack, "defend with Fighter", ([6] * 8, [1]))
    assert (dice_of(second), second.fighters[0].lucky_shots) == ([2, 0, 2], 0)


@pytest.mark.parametrize(("vengeance", "defending", "attacking"), [("attack", 4, 8), ("exchange", 8, 4)])
def test_a_volunteer_pays_double_and_doubles_the_leader(vengeance, defending, attacking):
    fight = party([4, 3], [3], vengeance=vengeance)
    hit = after(fight, *TEAM, "attack U with Fighter", EXCHANGE[1], ([1] * 4, [6] * 3))
    paid = after(hit, "have B volunteer", "stay together")
    assert dice_of(paid) == [4, 1, 3]
    rolling = after(paid, "attack A's team with Fighter", EXCHANGE[1])
    assert hands(rolling)[1].dice == defending
    again = after(rolling, ([1] * 3, [6] * defending), "stay together", "attack U with Fighter", EXCHANGE[1])
    assert hands(again)[0].dice == attacking


def test_any_member_may_volunteer():
    hit = after(party([2, 1], [3]), *TEAM, "attack U with Fighter", EXCHANGE[1], ([1] * 2, [6] * 3))
    assert labels(hit) == ["assign the loss to A", "have A volunteer", "assign the loss to B", "have B volunteer"]
    assert dice_of(after(hit, "assign the loss to B")) == [2, 0, 3]  # a leader left alone pays nothing
    assert after(hit, "have A volunteer").score == 0  # the disband die takes the helper out too


def test_a_leader_who_falls_by_volunteering_passes_the_doubled_pool_on():
    formed = after(party([2, 2, 2], [3], turn_order="listed"), "team up", *["bring Fighter"] * 3, "let A lead")
    fallen = after(formed, "attack U with Fighter", EXCHANGE[1], ([1] * 2, [6] * 3), "have A volunteer")
    assert dice_of(fallen) == [0, 1, 1, 3]
    reformed = after(fallen, "team up", *["bring Fighter"] * 2, "let B lead")
    assert reformed.prompt == "U's turn"  # nobody acts twice in a round
    parried = "attack B's team with Fighter", EXCHANGE[1]
    ours = after(reformed, *parried, ([1] * 3, [6]), "stay together", *parried, ([1] * 2, [6]), "stay together")
    assert hands(after(ours, "attack U with Fighter", EXCHANGE[1]))[0].dice == 2


@pytest.mark.parametrize(("helper", "left"), [(odd(2), 1), (2, 3)])
def test_a_team_is_inappropriate_only_if_every_member_is(helper, left):
    hit = after(party([odd(3), helper], [4]), *TEAM, "attack U with Fighter", EXCHANGE[1], ([6] * 3, [1] * 4))
    assert dice_of(hit)[2] == left


@pytest.mark.parametrize("faces", [([1], [1, 1]), ([1, 7], [1, 1]), ([1, 1, 6], [1, 1])])
def test_impossible_dice_are_refused(faces):
    with pytest.raises(RisusError, match="Red"):
        enter_faces(after(duel(2, 2), *EXCHANGE), *faces)


def test_unusable_cliches_are_never_offered():
    scenario = load_scenario(duel({"cliches": "Poet (4), Fighter (1)", "unusable": "poet"}, 1, all_out="never"))
    assert labels(Fight(scenario).start) == ["attack with Fighter"]
