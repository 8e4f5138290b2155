"""Running a program in a fresh process, perhaps on an edited copy of the game."""

import json
import os
import shutil
import subprocess
import sys

from support import HELPERS, ROOT


def copy_of_the_game(folder, *edits):
    """Each edit is a file, some text in it, and what replaces that."""
    shutil.copytree(ROOT / "risus_gym", folder / "risus_gym", ignore=shutil.ignore_patterns("__pycache__"))
    for name, old, new in edits:
        path = folder / "risus_gym" / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")
    return folder


def run(program, game=ROOT, **environment):
    """`game` is the folder or the zip that holds `risus_gym`."""
    path = os.pathsep.join([str(game), str(HELPERS), os.environ.get("PYTHONPATH", "")])
    command = [sys.executable, "-B", "-P", "-c", program]
    return subprocess.run(command, env=os.environ | environment | {"PYTHONPATH": path}, capture_output=True, text=True)


def evaluate(imports, expression, game=ROOT, **environment):
    done = run(f"{imports}\nimport json\nprint(json.dumps({expression}))", game, **environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
