"""Seeded, valid scenarios of every kind, with random rules and fighters."""

import random

from any_rules import OPTIONS, values_of
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.pasted import fighters_from
from risus_gym.sheets.reader import read_roster

SIZES = [(1, 1), (2, 1), (1, 2), (2, 2)]


class Drawer:
    """`most` is the largest rating, and `health` the greatest health. A kind adds its own features to `fight`."""

    def __init__(self, seed, most, health):
        self.random, self.most, self.health = random.Random(seed), most, health

    def pick(self, *choices):
        return self.random.choice(choices)

    def sheet(self, sides=("",)):
        cliches = []
        for name in ("Brawler", "Poet")[: self.pick(1, 1, 2)]:
            rating = f"{self.random.randint(1, self.most)}{self.pick(*sides)}"
            cliches.append(f"{name} {self.pick(f'({rating})', f'({rating})', f'[{rating}]')}")
        return ", ".join(cliches)

    def fighter(self, sides=("",)):
        sheet = self.sheet(sides)
        extras = {"inappropriate": [self.pick(*sheet.split(", ")).split()[0]], "lucky_shots": 1, "all_out": "always"}
        return {"cliches": sheet} | {key: value for key, value in extras.items() if self.random.random() < 0.2}

    def arms(self):
        weapon = {"damage": self.pick("small", "large", "2d4-1", 2), "reach": self.pick(0, 2), "drawn": self.pick(0, 1)}
        extras = {"weapons": [weapon | {"uses": self.pick(None, 1)}], "items": [{"heals": "1d2"}], "fast": ["Brawler"]}
        chosen = {key: value for key, value in extras.items() if self.random.random() < 0.6}
        return {"max_health": self.random.randint(1, self.health)} | chosen

    def fight(self, sizes=SIZES, sides=("",), **fixed):
        rules = {option: self.pick(*values_of(option)) for option in OPTIONS} | fixed
        fighters = [
            self.fighter(sides) | {"name": f"{side} {number}", "side": side}
            for side, size in zip(("Red", "Blue"), self.pick(*sizes), strict=True)
            for number in range(size)
        ]
        for fighter in fighters if rules["system"] == "advanced" else ():
            fighter |= self.arms()
        return {"rules": rules, "fighters": fighters, "aggressor": self.pick("Red", "Blue")}


def turn_order(draw):
    fight = draw.fight([(2, 1), (1, 3), (2, 2)], system="classic")
    names = [fighter["name"] for fighter in fight["fighters"]]
    return fight | draw.pick({}, {"first": draw.pick(*names)}, {"order": draw.random.sample(names, len(names))})


def spilling_hits(draw):
    fight = draw.fight([(2, 1), (3, 1)], system="classic", team_hits="spill", all_out="always")
    fight["fighters"][-1]["cliches"] = f"Ogre ({draw.most + 2}), Brawler (1), Poet (1)"
    return fight


def gear(draw):
    fight = draw.fight()
    for fighter in draw.random.sample(fight["fighters"], 2):
        fighter |= {"bonus_dice": {"Brawler": draw.pick(1, 2)}, "questing_dice": 1, "on_quest": draw.pick(True, False)}
    return fight


def without_tools(draw):
    fight = draw.fight()
    for fighter in draw.random.sample(fight["fighters"], 2):
        fighter |= {"without_tools": ["Brawler"], "bonus_dice": {"Brawler": draw.pick(0, 0, 1)}}
    return fight


def pasted(text):
    return [Fighter(**keys).to_dict() for keys in fighters_from(read_roster(text).sheets)]


def rosters(draw):
    ours = pasted(f"Tam: {draw.sheet()}\nSidekick: Mule (1)")
    theirs = pasted(f"Rats (1) x2\n{draw.pick('', f'Sedge: {draw.sheet()}')}")
    fighters = [each | {"side": "Red", "sidekicks": draw.pick(True, False)} for each in ours]
    return draw.fight() | {"fighters": fighters + [each | {"side": "Blue"} for each in theirs]}


def teams(draw):
    fight = draw.fight([(2, 1), (2, 2), (3, 2)], system="classic")
    return fight | {"teams": {side: draw.pick("may", "may", "always", "never") for side in ("Red", "Blue")}}


def formed_teams(draw):
    fight = draw.fight([(2, 1), (2, 2), (3, 2)], system="classic")
    members = [fighter for fighter in fight["fighters"] if fighter["side"] == "Red"]
    for member in members:
        member["contributes"] = "Brawler"
    draw.pick(*members)["leads"] = True
    return fight


def gauntlets(draw):
    fight = draw.fight([(1, 2), (2, 2), (1, 3)])
    fight["fighters"][-1]["wave"] = 2
    return fight | {"aggressor": "Red"}


def funky_dice(draw):
    return draw.fight(sides=("d2", "d4", "d8", "d20"))


def advanced_parties(draw):
    return draw.fight(SIZES[1:], system="advanced")


KINDS = {
    kind.__name__: kind
    for kind in (
        turn_order,
        spilling_hits,
        gear,
        without_tools,
        rosters,
        teams,
        formed_teams,
        gauntlets,
        funky_dice,
        advanced_parties,
    )
}


def any_fight(kind, seed, most=3, health=4):
    return KINDS[kind](Drawer(f"{kind} {seed}", most, health))
