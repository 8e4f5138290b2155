"""What never changes in an environment's default fights, for a build of the step that is theirs alone."""

from risus_gym.compiler.constants import Constants, constants
from risus_gym.encoding.actions import action_table
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_places
from risus_gym.envs.draws import DRAW
from risus_gym.envs.stepping import SETTINGS
from risus_gym.rules.records import CLASSIC, CLICHE_RECORD, ONE_WAVE, SETUP, SHEET, STATE, Record, Setup, constants_of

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
    "most_weapons",
    "most_items",
)


def default_constants(blank: Setup, draw: Record, envelope: Envelope) -> Constants:
    """For fighters drawn into this setup, which has the default rules."""
    known = constants_of(blank) | ONE_WAVE | constants(SETUP, **{field: blank[field] for field in _NEVER_DRAWN})
    known |= constants(SHEET, all_out=blank["all_out"]) | constants(CLICHE_RECORD, sides=6, double_pump=0)
    known |= constants(SETTINGS, places=feature_places(envelope), actions=action_table(envelope))
    known |= constants(DRAW, **{field: draw[field] for field in ("kind", "vary_zones", "vary_round_limit")})
    return known if blank["advanced"] else known | CLASSIC | constants(STATE, rounds_left=0)
