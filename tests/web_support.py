"""Asking the page's server, without a browser."""

import json

from fastapi.testclient import TestClient

from risus_lab.gm.web.app import create_app

client = TestClient(create_app(), base_url="http://127.0.0.1")


def ask(route, data, status=200):
    response = client.post(f"/api/{route}", content=json.dumps(data), headers={"content-type": "application/json"})
    assert response.status_code == status, response.text
    return response.json()
