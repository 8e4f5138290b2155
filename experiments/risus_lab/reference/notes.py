"""The pages that gather docstrings from where a file is written, or where a figure is worked out."""

import inspect
import re
from pkgutil import resolve_name

from risus_lab.reference.markdown import page_of, prose, table

_SETTING = re.compile(r"^([A-Z]\w* = .*?)  # (.*)", re.M)  # a public constant, and the comment that explains it
_FILES = {
    "Any file": "risus_gym.base.files",
    "What the page stores": "risus_lab.gm.web.document",
    "Lookup tables": "risus_agents.export.lookup",
    "Test vectors": "risus_agents.export.portable.vectors",
    "Playthroughs": "risus_agents.export.portable.playthroughs",
    "ONNX models": "risus_agents.export.portable.onnx_model",
    "Run folders": "risus_agents.training.run_folder",
    "Policies": "risus_agents.networks.policy",
    "Policies with shared weights": "risus_agents.networks.shared_weights",
    "Judges and NPC networks": "risus_gym.judge.weights",
    "Benchmark results": "risus_lab.research.bench.report",
    "Scorecards": "risus_lab.research.bench.scorecard_report",
}
_METHODS = {
    "The games of an estimate": "risus_gym.judge.rollouts",
    "Runs of fights": "risus_gym.analysis.rests",
    "How far agents look": "risus_gym.game.judged",
    "Stalling": "risus_gym.judge.stalling",
    "Difficulty levels": "risus_gym.game.levels",
    "Temperaments": "risus_gym.game.temperaments",
    "Writing a card": "risus_agents.export.cards.card",
    "Training a judge": "risus_agents.training.self_play",
    "Training an NPC for any fight": "risus_agents.training.npc",
    "Training an NPC for an aim": "risus_agents.training.aiming",
    "Sharing weights over clichés": "risus_agents.training.shared_policy",
    "Regret by kind of choice": "risus_agents.grading.parts",
    "Drawing the suites": "risus_lab.research.bench.draws",
    "Speed of the environments": "risus_lab.research.speed.stepping",
    "Speed against Pgx": "risus_lab.research.speed.peers",
    "Speed of the solver": "risus_lab.research.speed.solving",
    "Speed of advice": "risus_lab.research.speed.processes",
    "Speed of the site": "risus_lab.research.speed.site",
    "Growth with size": "risus_lab.research.speed.growth",
    "Speed of learning": "risus_lab.research.speed.learning",
}


def _section(heading: str, module: str) -> str:
    return f"## {heading}\n\n{prose(resolve_name(module).__doc__)}\n\nFrom `{module}`."


def _settings(module: str) -> str:
    found = _SETTING.findall(inspect.getsource(resolve_name(module)))
    return table("setting", [(f"`{setting}`", meaning) for setting, meaning in found])


def files_page() -> str:
    """Return the page of the formats that the product writes."""
    return page_of("The files that are written", "docstrings", [_section(*each) for each in _FILES.items()])


def methods_page() -> str:
    """Return the page of how things are worked out and measured."""
    parts = []
    for heading, module in _METHODS.items():
        parts += [_section(heading, module), _settings(module)]
    return page_of("Methods", "docstrings", parts)
