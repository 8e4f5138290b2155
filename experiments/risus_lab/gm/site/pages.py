"""The files of the static site: the page that `risus serve` has, with another transport, and its engine."""

import base64
import hashlib
import json
from pathlib import Path

from risus_lab.gm.web import routes

_STATIC = Path(__file__).with_name("static")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; worker-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'"
)
# The transport is named here so that it starts Python without waiting for the rest of the page's scripts.
_HEAD = f"""  <meta http-equiv="Content-Security-Policy" content="{_POLICY}">
  <meta name="referrer" content="no-referrer">
  <link rel="manifest" href="manifest.webmanifest">
  <link rel="apple-touch-icon" href="icon.png">
  <script type="module" src="transport.js"></script>
"""
_NOTICES = b' <a href="NOTICES.txt">Licences and notices</a>.'


def site_files(engine: dict[str, bytes]) -> dict[str, bytes]:
    """Return each file of the site by its path, given those of the engine."""
    paths = [(folder, path) for folder in (routes.STATIC, _STATIC) for path in sorted(folder.rglob("*.*"))]
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for folder, path in paths}
    files["index.html"] = files["index.html"].replace(b"  <title>", _HEAD.encode() + b"  <title>")
    files["index.html"] = files["index.html"].replace(b"</footer>", _NOTICES + b"</footer>")
    files["site.js"] = _known_at_once(engine)
    files |= engine

    keeper = files.pop("service-worker.js")
    # Some hosts redirect index.html to its folder, so it is kept under the folder's address.
    hashes = {"./" if path == "index.html" else path: _integrity(content) for path, content in files.items()}
    version = _integrity(json.dumps(hashes).encode())
    heading = f"const VERSION = {json.dumps(version)};\nconst FILES = {json.dumps(hashes, indent=2)};\n"
    return files | {"service-worker.js": heading.encode() + keeper}


def _known_at_once(engine: dict[str, bytes]) -> bytes:
    """A module of what the page needs before Python has started."""
    known = {
        "start": routes.start(None),
        "lanes": {route: number for number, lane in enumerate(routes.LANES) for route in lane},
        # Modules are imported and not fetched, so the worker cannot count their bytes.
        "engine_bytes": sum(len(content) for path, content in engine.items() if not path.endswith((".js", ".txt"))),
    }
    return f"export default {json.dumps(known)};\n".encode()


def _integrity(content: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()
