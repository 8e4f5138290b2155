"""The names and codes of the scripted baselines."""

STYLES = (
    "random",
    "cautious",
    "berserker",
    "bully",
    "underdog",
    "trickster",
    "greedy",
    "skirmisher",
    "turtle",
    "typical",
)
RANDOM, CAUTIOUS, BERSERKER, BULLY, UNDERDOG, TRICKSTER, GREEDY, SKIRMISHER, TURTLE, TYPICAL = range(len(STYLES))
UNSCRIPTED = -1  # someone outside the compiled code decides
