"""The credit, our licence, and the notices of all that the site bundles."""

from pathlib import Path

from risus_gym.base.credit import credit_and_licence
from risus_gym.base.errors import RisusError
from risus_lab.gm.web.routes import STATIC

_PYODIDE = """The folder pyodide holds Pyodide {version}, which is under the Mozilla Public License 2.0:
https://www.mozilla.org/MPL/2.0/. Two of its files are renamed, and its standard library is compiled and cut down.
Its source, with the notices of the libraries that it is built from, is at
https://github.com/pyodide/pyodide/tree/{version}.

Pyodide includes Python, Copyright (c) 2001 Python Software Foundation; All Rights Reserved. That is under the Python
Software Foundation License: https://docs.python.org/3/license.html.

It is built with Emscripten, Copyright (c) 2010-2014 Emscripten authors, under the MIT License:
https://github.com/emscripten-core/emscripten/blob/main/LICENSE."""


def notices(pyodide_version: str, packages: Path) -> str:
    """Return the text of NOTICES.txt, given the folder into which the wheels were unpacked."""
    parts = {
        "Risus Gym": credit_and_licence(),
        "Preact": (STATIC / "vendor" / "preact-licence.txt").read_text(encoding="utf-8"),
        "Pyodide": _PYODIDE.format(version=pyodide_version),
    }
    for folder in sorted(packages.glob("*.dist-info")):
        licences = sorted(path for path in folder.glob("licenses/**/*") if path.is_file())
        if not licences:
            raise RisusError(f"{folder.name} has no licence to pass on.")
        title = f"{folder.stem}, in packages.zip"
        parts[title] = "\n\n".join(path.read_text(encoding="utf-8") for path in licences)
    return "\n\n".join(f"==== {title} ====\n\n{text.strip()}\n" for title, text in parts.items())
