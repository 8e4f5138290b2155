"""Running the study and writing its files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from risus_gym.base.files import refuse_to_overwrite, write_files
from risus_gym.scenario.rules import Rules
from risus_lab.research.study import data, plots
from risus_lab.research.study.findings import Findings, run_study
from risus_lab.research.study.gm_sheet import gm_sheet
from risus_lab.research.study.page import page
from risus_lab.research.study.scope import Scope

PAGE, SHEET = "README.md", "gm-sheet.pdf"
TEXTS: dict[str, Callable[[Findings], str]] = {
    PAGE: page,
    "pairs.csv": data.pairs_csv,
    "thumbs.csv": data.thumbs_csv,
    "players.csv": data.players_csv,
    "parties.csv": data.parties_csv,
    "variants.csv": data.variants_csv,
}
FIGURES: dict[str, Callable[[Findings], Figure]] = {
    SHEET: gm_sheet,
    "when.png": plots.when_plot,
    "pairs.png": plots.pairs_plot,
    "players.png": plots.players_plot,
    "parties.png": plots.parties_plot,
    "variants.png": plots.variants_plot,
}


def publish(rules: Rules, scope: Scope, folder: Path, force: bool) -> Findings:
    """Nothing is written until every file is ready."""
    refuse_to_overwrite((folder / name for name in (*TEXTS, *FIGURES)), force)
    found = run_study(rules, scope)
    files: dict[str, str | bytes] = {name: text(found) for name, text in TEXTS.items()}
    files |= {name: plots.drawn(partial(draw, found), Path(name).suffix[1:]) for name, draw in FIGURES.items()}
    write_files({folder / name: content for name, content in files.items()})
    return found
