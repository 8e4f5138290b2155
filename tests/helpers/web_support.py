"""Asking the page's server without a browser, and a scenario that uses all of the page."""

import json

from fastapi.testclient import TestClient

from risus_lab.gm.web.app import create_app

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


def draft(party, foes, **rest):
    cards = [{"side": side, "text": text} for side, texts in enumerate((party, foes)) for text in texts]
    return ask("read", {"cards": cards, **rest})["draft"]
