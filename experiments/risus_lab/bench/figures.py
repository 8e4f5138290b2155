"""The released name of `python -m risus_lab.research.bench.figures`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("risus_lab.research.bench.figures", run_name="__main__")
