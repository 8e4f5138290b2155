"""The manual is true: its examples run, its links lead somewhere, and the names that it gives exist."""

import re

import pydantic
import pytest

import risus_agents
import risus_gym
from manual import DOCS, blocks_in, follow, section
from risus_gym.analysis.report import Outlook
from risus_gym.game.wording import Status
from risus_lab import reference
from risus_lab.reference.python import INTERNAL
from support import ROOT, after

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]


def text_of(path):
    return path.read_text(encoding="utf-8")


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def source_files():
    folders = [ROOT / folder for folder in ("risus_gym", "agents", "experiments", "tests")]
    return [path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".js", ".mjs")]


@pytest.mark.parametrize("name", reference.PAGES)
def test_the_reference_is_current(name):
    assert text_of(DOCS / "reference" / name) == reference.PAGES[name](), "Run: make reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere_and_python_examples_run(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors_in(linked), f"{target}#{anchor}"
    names = {}
    for block in blocks_in(text_of(page)):
        if block.language == "python" and not block.file:  # a file is run by the commands that follow it
            exec(block.text, names)


def test_each_page_that_the_source_names_exists():
    named = {page for path in source_files() for page in re.findall(r"docs/([\w/-]+\.md)", text_of(path))}
    assert named
    assert [page for page in named if not (DOCS / page).exists()] == []


def test_each_file_and_name_that_the_design_gives_exists():
    quoted = set(re.findall(r"`([^`\n]+)`", text_of(DOCS / "design.md")))
    paths = [path.as_posix() + "/" for top in ROOT.iterdir() if top.name[0] != "." for path in (top, *top.rglob("*"))]
    files = {text for text in quoted if re.fullmatch(r"\w[\w/]*(/|\.py|\.m?js|\.wasm)", text)}
    assert [file for file in files if not any(path.endswith(f"/{file.rstrip('/')}/") for path in paths)] == []
    words = {word for path in source_files() for word in re.findall(r"\w+", text_of(path))}
    names = {name for text in quoted - files if re.fullmatch(r"@?[\w.]+", text) for name in re.findall(r"\w+", text)}
    assert names - words <= {"fumbles", "micromamba"}


def test_every_public_name_is_in_the_reference():
    page = text_of(DOCS / "reference" / "python.md")
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`|^### .*", page, re.M))))
    public = {name: getattr(package, name) for package in (risus_gym, risus_agents) for name in package.__all__}
    assert set(public) - documented == set()
    for kind in (Outlook, Status, *(each for each in public.values() if isinstance(each, type))):
        members = {*vars(kind), *getattr(kind, "__dataclass_fields__", ())} - set(dir(pydantic.BaseModel))
        missing = {name for name in members if not name.startswith("_")} - documented
        assert missing <= INTERNAL.get(kind.__name__, set()), kind
    assert [name for name in risus_agents.AGENT_NAMES if name not in documented] == []
    assert "|  |" not in page, "A member has no docstring."


def test_no_source_strays_into_the_page_of_the_module():
    page = reference.PAGES["javascript.md"]()
    assert "## fight.save" in page
    assert "*/" not in page


def test_the_gms_guide_shows_what_is_printed(tmp_path):
    """Only the commands whose output is shown are run."""
    shown = re.sub(r"```sh\n[^`]*```\n(?!\n```text\n)", "", text_of(DOCS / "gm.md"))
    printed = follow(shown, tmp_path)
    assert "Give Wyrm" in printed
    assert "Fights are a tenth longer" in printed


def test_the_researchers_example_learns(tmp_path):
    printed = follow(section("researchers.md", "An example"), tmp_path)
    before, *_, after = map(float, re.findall(r"\d: ([\d.]+)", printed))
    assert after < before
    assert "held out:" in printed


@pytest.mark.slow
def test_the_game_builders_example_trains_exports_and_plays(tmp_path):
    example = section("game-builders.md", "An example")
    shortened = example.replace("risus train ", "risus train --steps 6000 ")  # a whole run takes minutes
    assert re.search(r"The party (wins|falls)\.\n$", follow(shortened, tmp_path))


def test_the_researchers_strategy_goes_for_the_priest():
    names = {}
    exec(blocks_in(section("researchers.md", "Grade a strategy"))[0].text, names)
    chosen = names["hunch"](after("crypt", "fight apart", "fight apart"))
    assert (chosen.target.name, chosen.cliche.dice, chosen.all_out) == ("Priest", 4, False)
