"""The wheel."""

import os
import re
import subprocess
import sys
import zipfile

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
