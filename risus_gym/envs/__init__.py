"""The Gymnasium, Stable-Baselines3 and PettingZoo environments."""

ENV_IDS = {
    "duel": "risus_gym/Duel-v0",
    "advanced": "risus_gym/AdvancedDuel-v0",
    "party": "risus_gym/Party-v1",
    "gauntlet": "risus_gym/Gauntlet-v0",
}


def register_ids() -> None:
    """Make the ids known to Gymnasium."""
    import gymnasium

    for kind, env_id in ENV_IDS.items():
        gymnasium.register(
            env_id,
            entry_point="risus_gym.envs.single:RisusEnv",
            vector_entry_point="risus_gym.envs.vector:RisusVectorEnv",
            kwargs={"_kind": kind},
        )
