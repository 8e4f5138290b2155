"""The stated limits on what a sheet or a scenario may hold."""

MAX_CLICHES = 12
MAX_DICE = 30
MAX_SIDES = 100
MAX_LUCKY_SHOTS = 99
MAX_BONUS_DICE = 10
MAX_FIGHTERS = 20
MAX_PER_SIDE = 10
MAX_OWN_DICE = 4 * MAX_DICE + MAX_BONUS_DICE  # that one fighter rolls: doubled, and double-pumped
MAX_POOL = MAX_OWN_DICE + (MAX_PER_SIDE - 1) * (MAX_DICE + MAX_BONUS_DICE)  # with every helper's die a six
MAX_HEALTH = 200
MAX_WEAPONS = 6
MAX_ITEMS = 6
MAX_USES = 99
MAX_ZONES = 20
MAX_ROUNDS = 1000
MAX_GAMES = 200_000  # in one forecast
MAX_ENCOUNTERS = 50
MAX_TARGET = 3000  # of a check
MAX_DICE_TERMS = 3
MAX_NAME_LENGTH = 200
MAX_FILE_BYTES = 1_000_000
MAX_STATE_BUDGET = 200_000_000  # the most that `max_states` may be: the solver numbers edges in 32 bits
