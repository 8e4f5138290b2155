"""Asking the page's server without a browser, and a scenario that uses all of the page."""

import base64
import json

from fastapi.testclient import TestClient

from risus_lab.gm.web.serving.app import create_app

client = TestClient(create_app(), base_url="http://127.0.0.1")


def ask(route, data, status=200):
    response = client.post(f"/api/{route}", content=json.dumps(data), headers={"content-type": "application/json"})
    assert response.status_code == status, response.text
    return response.json()


EVERY_FIELD = {
    "first": "Ogre",
    "order": ["Zoë", "Ogre", "Osk"],
    "aggressor": "Brutes",
    "rules": {
        "system": "advanced",
        "all_out": "never",
        "pairing": "lowest",
        "all_out_triples": True,
        "pumps": True,
        "ties": "both",
        "compare": "highest",
        "crits": "double",
        "vengeance": "exchange",
        "turn_order": "listed",
        "team_hits": "one",
        "zones": 3,
        "round_limit": 9,
        "recover": 2,
    },
    "fighters": [
        {
            "name": "Zoë",
            "side": "Friends",
            "cliches": "Knight (4), Poet (2), Café Owner (1), Runner (3)",
            "inappropriate": ["Poet"],
            "unusable": ["Café Owner"],
            "tough": ["Knight"],
            "frail": ["Poet"],
            "fast": ["Runner"],
            "dice": {"Knight": 3},
            "bonus_dice": {"Knight": 1},
            "without_tools": ["Runner"],
            "lucky_shots": 0,
            "questing_dice": 1,
            "on_quest": True,
            "all_out": "always",
            "max_health": 15,
            "health": 9,
            "zone": 1,
            "weapons": [{"name": "grenade", "damage": "2d6", "reach": 1, "uses": 2, "drawn": True}],
            "items": [{"name": "tea", "heals": "1d6", "uses": 2}],
        },
        {"side": "Brutes", "cliches": "Ogre: Bully (5)"},
        {"side": "Friends", "cliches": "Osk: Goatherd (3)"},
        {"side": "Brutes", "cliches": "Troll: Lurker (4)", "wave": 2},
    ],
}


def pasted(document, roster, text, place=0, **more):
    """The answer to a paste, in the encounter at this place."""
    return ask("paste", at(document, place) | {"roster": roster, "text": text} | more)


def at(document, place=0):
    return {"document": document, "at": document["encounters"][place]["id"]}


def entered(party, foes, **rest):
    """The document after two pastes."""
    document = {"encounters": [{"id": "first"}], **rest}
    return pasted(pasted(document, "party", party)["document"], "foes", foes)["document"]


def read(document, place=0):
    return ask("read", at(document, place))


def scenario_in(document, place=0):
    found = read(document, place)
    assert found["fight"], found["failures"]
    return found["fight"]["scenario"]


def load(content, status=200):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return ask("load", {"name": "mine.toml", "base64": base64.b64encode(content).decode()}, status)


def chip(document, owner, name):
    rosters = [
        document["party"],
        *(each[key] for each in document["encounters"] for key in ("joins", "allies", "foes")),
    ]
    chips = [chip for roster in rosters for one in roster if one["name"] == owner for chip in one["cliches"]]
    return next(each for each in chips if each["name"] == name)


def after_fight(document, events, place=0, fight=None):
    """The document with the wounds of a fight that had these events."""
    fight = fight or read(document, place)["fight"]
    return ask("wounds", at(document, place) | fight | {"events": events})["document"]
