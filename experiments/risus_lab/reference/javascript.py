"""The page of `npc.mjs`."""

import re
from importlib import resources

from risus_lab.reference.markdown import page_of, prose

# A /** comment */, and the name of the public function, method or getter that follows it.
_DOCUMENTED = re.compile(r"/\*\*((?:(?!\*/).)*)\*/\s+(?:async )?(?:function |get )?(\w+)\(", re.S)


def _entries(part: str, owner: str) -> list[str]:
    source = resources.files("risus_agents.export.portable").joinpath(f"js/{part}.mjs").read_text("utf-8")
    parts = []
    for comment, name in _DOCUMENTED.findall(source):
        parts += [f"## {owner}{name}", prose(re.sub(r"(?m)^ *\* ?", "", comment).strip())]
    return parts


def page() -> str:
    """Return the page."""
    return page_of("npc.mjs", "the module's own comments", [*_entries("npc", ""), *_entries("fight", "fight.")])
