// Replaces the Python source under a folder with byte code. Only Pyodide's own Python can write the kind that it reads.
// Usage: node precompile.mjs PYODIDE_FOLDER SOURCE_FOLDER

import { pathToFileURL } from "node:url";

const [pyodideFolder, sourceFolder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/source", sourceFolder);
pyodide.runPython(`
from pathlib import Path
from py_compile import PycInvalidationMode, compile

for path in list(Path("/source").rglob("*.py")):
    shown = str(path.relative_to("/source"))
    compile(path, f"{path}c", shown, doraise=True, optimize=2, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
    path.unlink()
`);
