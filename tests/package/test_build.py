"""The wheel, the cache of compiled code, and the README."""

import os
import re
import subprocess
import sys
import zipfile

import pydantic
import pytest

import risus_agents
import risus_gym
from risus_gym.analysis.report import Outlook
from risus_gym.game.wording import Status
from risus_lab import reference
from support import ROOT


def run(program, folder, **environment):
    done = subprocess.run(
        [sys.executable, "-B", "-c", program], cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_wheel_holds_everything_and_works_away_from_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert {path.name for path in site.iterdir() if "dist-info" not in path.name} == {
        "risus_gym",
        "risus_agents",
        "risus_lab",
        "risus_configs",
    }
    assert len(list(site.glob("*/py.typed"))) == 3
    assert len(list(site.glob("risus_agents/shipped/*.npz"))) == 5
    assert (site / "risus_agents/export/portable/js/npc.mjs").exists()
    assert len(list(site.rglob("*.wasm"))) == 2
    assert (site / "risus_lab/gm/site/wheels.txt").exists()
    assert (site / "risus_lab/gm/web/static/index.html").exists()
    program = "import risus_gym, risus_configs; print(risus_configs.__file__, risus_gym.load_scenario('catman').names)"
    assert re.match(rf"{re.escape(str(site))}.*Catman", run(program, tmp_path, PYTHONPATH=str(site)).stdout)


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", reference.PAGES)
def test_the_reference_is_current(name):
    assert (ROOT / "docs" / "reference" / name).read_text(encoding="utf-8") == reference.PAGES[name](), (
        "Run: make reference"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere_and_python_examples_run(page):
    text = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors_in(linked), f"{target}#{anchor}"
    names = {}
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, names)


# What the other folders need of a `Batch` or a built-in agent. The API page says that only what it lists is promised.
FOR_THE_ENGINE = {
    "shared",
    "choose",
    "choices_for",
    "from_file",
    "in_one_line",
    "best_choices",
    "check_fights",
    "envelope",
    "layers",
    "picks_in",
    "seen",
    "setups",
    "which",
}


def test_the_public_names_are_those_on_the_api_page():
    text = "".join(
        (ROOT / f"docs/{page}.md").read_text(encoding="utf-8") for page in ("python", "benchmark", "forecast")
    )
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", text))))
    public = {name: getattr(package, name) for package in (risus_gym, risus_agents) for name in package.__all__}
    names = set(public)
    for kind in (Outlook, Status, *(each for each in public.values() if isinstance(each, type))):
        names |= {*vars(kind), *getattr(kind, "__dataclass_fields__", ())} - set(dir(pydantic.BaseModel))
    assert {name for name in names if not name.startswith("_")} - documented == FOR_THE_ENGINE
