"""Following the manual as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from support import NODE_FOLDER, ROOT

DOCS = ROOT / "docs"


class Block(NamedTuple):
    language: str
    file: str  # named after the language, if the reader is told to save it
    text: str


def blocks_in(markdown):
    return [Block(*parts) for parts in re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", markdown, re.S | re.M)]


def section(page, heading):
    """The text from the heading that starts so, up to the next heading of any rank."""
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.search(rf"^#+ {heading}.*?(?=^##+ |\Z)", text, re.S | re.M)[0]


def run_commands(commands, folder):
    """The tests' own environment stands in for `pip install`."""
    script = re.sub(r"(?m)^pip install .*", "", commands)
    path = os.pathsep.join([str(Path(sys.executable).parent), str(NODE_FOLDER), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "COLUMNS": "120"}
    ran = subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, input="", capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return "".join(line.rstrip() + "\n" for line in ran.stdout.splitlines())


def follow(markdown, folder):
    """Save each file, run each command, and hold the command to any text under it. Returns all that was printed."""
    printed = []
    for block in blocks_in(markdown):
        if block.file:
            (folder / block.file).write_text(block.text, encoding="utf-8")
        elif block.language == "sh":
            printed.append(run_commands(block.text, folder))
        elif block.language == "text":
            assert block.text in printed[-1]
    return "".join(printed)
