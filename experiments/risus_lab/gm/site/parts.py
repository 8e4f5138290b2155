"""Python for the browser: Pyodide from npm, and wheels from PyPI. Each is pinned, and checked against its hash."""

import hashlib
import io
import shutil
import subprocess
import sys
import tarfile
import zipfile
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

from risus_gym.base.errors import RisusError
from risus_lab.gm.site.notices import notices

_PYODIDE = "pyodide@314.0.8"
_PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
_WHEELS_FOR = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
# By name in the site. Some hosts, stock nginx among them, have no type for .mjs, and a browser then refuses the module.
_RUNTIME = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
}
_STANDARD_LIBRARY = "python_stdlib.zip"
_OUR_PACKAGES = ("risus_gym", "risus_agents", "risus_lab", "risus_configs")
_HERE = Path(__file__).parent

# What the page never uses, so that a visitor need not fetch it.
_UNUSED = {
    "standard": "_pyrepl multiprocessing unittest xmlrpc pdb.py pydoc.py doctest.py mailbox.py",
    "packages": "**/tests **/__pycache__ **/sboms **/*.pyi **/*.pxd **/*.h **/*.a *.dist-info/RECORD pydantic/v1",
    "packages/numpy": "f2py fft polynomial testing **/*_tests.* linalg/lapack_lite.*",
    "packages/risus_agents": "loading shipped training export/portable",
    "packages/risus_configs": "recipes solved suites",
    "packages/risus_lab": "cli research reference.py gm/*/static",
}


def engine_files(scratch: Path) -> dict[str, bytes]:
    """Fetch and pack Python with its libraries, and return each file by its path in the site.

    Raises `RisusError` if a tool is missing, or a part cannot be fetched or is not what it should be.
    """
    if not find_spec("pip"):
        raise RisusError('risus site needs the site extra: in the checkout, pip install ".[site]".')
    if not (shutil.which("npm") and shutil.which("node")):
        raise RisusError("risus site needs Node.js, with npm. Install it from https://nodejs.org/.")
    pyodide = _fetch_pyodide(scratch)
    source = scratch / "source"
    shutil.unpack_archive(pyodide / _STANDARD_LIBRARY, source / "standard")
    _fetch_wheels(scratch, source / "packages")
    for package in _OUR_PACKAGES:
        ours = str(resources.files(package))
        shutil.copytree(ours, source / "packages" / package)
    _remove_unused(source)
    _run("Compiling Python for the browser", "node", _HERE / "precompile.mjs", pyodide, source)
    return {
        **{f"pyodide/{name}": (pyodide / packed).read_bytes() for name, packed in _RUNTIME.items()},
        f"pyodide/{_STANDARD_LIBRARY}": _zipped(source / "standard"),
        "NOTICES.txt": notices(_PYODIDE.partition("@")[2], source / "packages").encode(),
        "packages.zip": _zipped(source / "packages"),
    }


def _fetch_pyodide(scratch: Path) -> Path:
    _run(f"Fetching {_PYODIDE}", "npm", "pack", _PYODIDE, "--prefer-offline", "--pack-destination", scratch)
    (archive,) = scratch.glob("pyodide-*.tgz")
    if hashlib.sha256(archive.read_bytes()).hexdigest() != _PYODIDE_SHA256:
        raise RisusError(f"What npm gave for {_PYODIDE} does not have the expected hash.")
    (folder := scratch / "pyodide").mkdir()
    with tarfile.open(archive) as packed:
        for member in packed:
            if content := packed.extractfile(member):
                (folder / Path(member.name).name).write_bytes(content.read())
    return folder


def _fetch_wheels(scratch: Path, target: Path) -> None:
    pinned = ("--require-hashes", "--requirement", _HERE / "wheels.txt", "--no-deps", "--only-binary=:all:")
    _run("Fetching the wheels", sys.executable, "-m", "pip", "download", *pinned, *_WHEELS_FOR, "--dest", scratch)
    for wheel in scratch.glob("*.whl"):
        shutil.unpack_archive(wheel, target, "zip")


def _remove_unused(source: Path) -> None:
    for folder, patterns in _UNUSED.items():
        for path in [path for pattern in patterns.split() for path in (source / folder).glob(pattern)]:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)  # it may have gone with its folder


def _run(doing: str, program: str, *arguments: str | Path) -> None:
    ran = subprocess.run([shutil.which(program) or program, *arguments], capture_output=True, text=True, check=False)
    if ran.returncode:
        cause = " ".join(ran.stderr.splitlines()[-3:])
        raise RisusError(f"{doing} failed. {cause}")


def _zipped(folder: Path) -> bytes:
    """With no dates, so that the same files always give the same version of the site."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
