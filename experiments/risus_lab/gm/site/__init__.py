"""The GM's page as static files. Python runs in the browser, as Pyodide in a web worker."""
