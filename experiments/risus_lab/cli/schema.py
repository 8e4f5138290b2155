"""`risus schema`."""

from typing import Annotated

from typer import Argument

from risus_gym.base.names import find
from risus_lab.terminal import say_json


def schema(kind: Annotated[str, Argument(help="Which kind of file: scenario or adventure.")] = "scenario") -> None:
    """Print the JSON Schema of scenario files, or of adventures."""
    from risus_gym.scenario.adventure import Adventure
    from risus_gym.scenario.model import Scenario

    model = (Scenario, Adventure)[find(kind, ("scenarios", "adventures"), "kind of file")]
    say_json(model.model_json_schema())
