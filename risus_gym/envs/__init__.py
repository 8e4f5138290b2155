"""The Gymnasium, Stable-Baselines3 and PettingZoo environments."""

ENV_IDS = {
    "duel": "risus_gym/Duel-v0",
    "advanced": "risus_gym/AdvancedDuel-v0",
    "party": "risus_gym/Party-v1",
    "gauntlet": "risus_gym/Gauntlet-v0",
}
