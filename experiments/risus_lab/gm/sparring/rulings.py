"""What a GM types to change a fight in the terminal, or to save it."""

import json
import os
from pathlib import Path

import tomli_w

from risus_gym.base.errors import RisusError
from risus_gym.base.files import write_file
from risus_gym.base.names import matching
from risus_gym.game.fight import Position
from risus_gym.game.snapshot import scenario_at
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import ON_LOAN
from risus_gym.scenario.references import find_cliches
from risus_lab.gm.corrections import Correction
from risus_lab.gm.session import Session
from risus_lab.terminal import command_line

RULINGS_HELP = (
    "To change the fight, type dice Viking=2, health Bob=5, remove Ogre, ally SHEET or foe SHEET. "
    "To keep it as a scenario, type save FILE."
)


def correction_in(typed: str, position: Position, own_side: int) -> Correction | None:
    """Return the correction that a line asks for, or None if it is no such command."""
    command, _, rest = typed.partition(" ")
    name, equals, number = (part.strip() for part in rest.rpartition("="))
    match command.lower():
        case "dice" | "health" if not (name and equals):
            raise RisusError("Give a name and a number, as in dice Viking=2 or health Bob=5.")
        case "dice":
            fighter, cliche = _cliche_named(name, position)
            return parse(Correction, {"fighter": fighter, "dice": {cliche: number}})
        case "health":
            return parse(Correction, {"fighter": name, "health": number})
        case "remove":
            return parse(Correction, {"fighter": rest, "leaves": True})
        case "ally":
            return parse(Correction, {"add": rest, "side": own_side})
        case "foe":
            return parse(Correction, {"add": rest, "side": 1 - own_side})
    return None


def _cliche_named(reference: str, position: Position) -> tuple[str, str]:
    """The names of the fighter and the cliché in "Cliché" or "Fighter: Cliché"."""
    owner, _, cliche = reference.rpartition(":")
    if owner and matching(cliche, [ON_LOAN.name], whole_words=True):  # which is on no sheet
        return owner, ON_LOAN.name
    scenario = position.fight.scenario
    (place, on_sheet), *others = find_cliches(scenario, reference)
    if others:
        raise RisusError(f'Several fighters have that. Name one, as in "{scenario.names[place]}: {cliche.strip()}".')
    return scenario.names[place], scenario.fighters[place].cliches[on_sheet].name


def save(session: Session, name: str) -> str:
    """Write the fight as it stands to a new file, and return the words for that."""
    path = Path(os.path.expanduser(name.strip().strip("\"'“”‘’")))  # no shell has done either
    if path.exists():
        raise RisusError(f"{path} exists already. Give another name.")
    scenario = scenario_at(session.position, session.this_fights_start)
    if path.suffix.lower() == ".toml":
        write_file(path, tomli_w.dumps(scenario.to_dict()))
    else:
        write_file(path, json.dumps(scenario.to_dict(), indent=2, ensure_ascii=False) + "\n")
    return f"Saved. To go on from here, give {command_line(['--scenario', str(path)])}."
