"""What never changes in an environment's default fights, for a build of the step that is theirs alone."""

from risus_gym.compiler.constants import Constants, constants
from risus_gym.envs.actions import action_table
from risus_gym.envs.envelope import Envelope
from risus_gym.envs.features import feature_places
from risus_gym.envs.stepping import SETTINGS
from risus_gym.rules.records import CLASSIC, CLICHE_RECORD, ONE_WAVE, SETUP, SHEET, STATE, Setup, constants_of

_NEVER_DRAWN = (
    "pumps",
    "pair_lowest",
    "all_out_triples",
    "ties",
    "highest_die",
    "vengeance_at_once",
    "first",
    "ordered",
    "most_cliches",
)


def default_constants(blank: Setup, envelope: Envelope) -> Constants:
    """For fighters drawn into this setup, which has the default rules."""
    known = constants_of(blank) | ONE_WAVE | constants(SETUP, **{field: blank[field] for field in _NEVER_DRAWN})
    known |= constants(SHEET, all_out=blank["all_out"]) | constants(CLICHE_RECORD, sides=6, double_pump=0)
    known |= constants(SETTINGS, places=feature_places(envelope), actions=action_table(envelope))
    return known if blank["advanced"] else known | CLASSIC | constants(STATE, rounds_left=0)
