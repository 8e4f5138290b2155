"""The credit and the licence that go with whatever is copied on without the README."""

from importlib.metadata import distribution

CREDIT = (
    "Risus: The Anything RPG is by S. John Ross, and its home is https://www.risusrpg.com/.\n"
    "Risus Gym is a free, unofficial fan work."
)


def credit_and_licence() -> str:
    """Return the credit, and then the whole text of this project's licence."""
    return f"{CREDIT}\n\n{distribution('risus-gym').read_text('licenses/LICENSE')}"
