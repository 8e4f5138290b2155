"""Agents as users write them."""

import numpy as np


class Gambler:
    """Goes all-out with its first cliché whenever it may."""

    def act(self, batch):
        all_out = batch.action_names.index("cliche_0_all_out")
        return np.where(batch.mask[:, all_out], all_out, batch.mask.argmax(axis=1))


class Ditherer:
    """Takes any legal action, and says so."""

    def act(self, batch):
        assert batch.observation.shape == (len(batch.mask), len(batch.feature_names))
        assert batch.position(0).options
        return (batch.mask * batch.rng.uniform(1, 2, batch.mask.shape)).argmax(axis=1)

    def probabilities(self, batch):
        return batch.mask / batch.mask.sum(axis=1, keepdims=True)
