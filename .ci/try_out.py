"""Runs the README's examples, a party's advice and an environment, with whatever `risus` is installed."""

import json
import platform
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np

PARTY = "Ada: Viking (4), Poet (3); Bryn: Wizard (4), Cook (3); Cato: Thief (4), Liar (2); Dov: Nun (3), Brewer (3)"


def output_of(*command: str) -> str:
    """Run a command, which must succeed, and return what it printed."""
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


readme = Path(sys.argv[1]).read_text(encoding="utf-8")

shown = re.findall(r"```sh\n(risus .*)\n```\n\n```text\n(.*)\n```", readme)
assert shown, "The README shows no command with its output."
for command, first_line in shown:
    printed = output_of(*shlex.split(command))
    assert first_line in " ".join(printed.split()), printed

examples = re.findall(r"```python\n(.*?)```", readme, re.S)
assert "make_vec" in "".join(examples), "The README shows no environment."
for example in examples:
    exec(example, {})

for foe, least, most in (("Rat (1)", 0.99, 1), ("Titan (30)", 0, 0.01)):
    advice = json.loads(output_of("risus", "advise", PARTY, foe, "--by-the-book", "--json"))
    assert least <= advice["score"] <= most, advice["headline"]

print(f"The README's examples and a party's advice work on Python {platform.python_version()}, NumPy {np.__version__}.")
