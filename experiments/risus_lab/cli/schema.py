"""`risus schema`."""

from risus_lab.terminal import say_json


def schema() -> None:
    """Print the JSON Schema of scenario files."""
    from risus_gym.scenario.model import Scenario

    say_json(Scenario.model_json_schema())
