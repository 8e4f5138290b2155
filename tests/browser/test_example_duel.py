"""The page that `risus export` writes, opened as a file."""

from risus_agents.export.portable.folder import npc_files
from risus_agents.networks.npc.network import shipped_npc

from .conftest import SEEDED


def test_a_party_fight_is_played_to_its_end_with_no_request_and_names_stay_text(browser, tmp_path):
    (file := tmp_path / "duel.html").write_text(npc_files([shipped_npc("classic")], 1)["duel.html"], "utf-8")
    problems, page = [], browser.new_page()
    page.add_init_script(SEEDED)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: request.url == file.as_uri() or problems.append(request.url))
    page.goto(file.as_uri())
    page.get_by_label("The NPC's side").fill("Troll: <b>Ogre</b> (6)")
    page.get_by_label("Temperament").select_option("reckless")
    page.get_by_role("button", name="Start a new fight").click()
    page.wait_for_selector("#standing:has-text('Troll')")
    while page.locator("#choices button").count():
        page.locator("#choices button").first.click()
    assert page.get_by_role("status").inner_text() in ("You win.", "The NPC wins.", "Both sides fall.")
    assert "with <b>Ogre</b>" in page.inner_text("#log")
    assert problems == []
