"""The words of every language, from `words.toml`."""

import re
import tomllib
from importlib import resources

_LANGUAGES = tomllib.loads(resources.files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))

CAPITALS = "A-ZÀ-ÞА-ЯЁ"


def words(*keys: str) -> str:
    """Return a regular expression for the words under these keys, in any language. It has no groups that capture."""
    entries = [language[key] for key in keys for language in _LANGUAGES.values() if key in language]
    return "(?:" + re.sub(r"\((?!\?)", "(?:", "|".join(entries).replace("\n", "")) + ")"


AND = words("and")
DICE = words("dice")
