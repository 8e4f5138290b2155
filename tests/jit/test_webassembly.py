"""The shipped WebAssembly. The browser's tests and the export's run it."""

import numpy as np
import pytest

from risus_gym import TooLargeError, advise, solve
from risus_gym.base import records
from risus_gym.forecasts.compiling import BROWSER_ENGINE
from risus_gym.jit.fingerprint import source_fingerprint
from risus_gym.jit.slots import export_name
from risus_gym.judge import products
from risus_gym.rules import pools
from risus_gym.solver import graph
from support import duel


def test_the_browsers_engine_is_built_from_this_source():
    assert not BROWSER_ENGINE.is_stale(), "The engine has changed. Run make wasm."
    assert len(set(map(export_name, BROWSER_ENGINE.functions))) == len(BROWSER_ENGINE.functions)


def test_a_change_to_a_rules_constant_makes_it_stale(monkeypatch):
    before = source_fingerprint([pools.declared_pool])
    monkeypatch.setattr(pools, "DODGE_DICE", 3)
    assert source_fingerprint([pools.declared_pool]) != before


def test_the_browsers_product_is_numpys():
    rng = np.random.default_rng(0)
    left, right = rng.normal(size=(5, 11)).clip(0).astype(np.float32), rng.normal(size=(11, 7)).astype(np.float32)
    assert products.product_by_kernel(left, right) == pytest.approx(left @ right, abs=1e-5)


def test_the_browsers_zeros_are_zeros_in_memory_that_was_used():
    for _ in range(5):
        zeros = records._zeroed_where_used(10_000)
        assert not zeros.any()
        zeros[:] = 1


def test_a_fight_that_memory_cannot_hold_is_estimated(monkeypatch):
    def short(_):
        raise MemoryError

    monkeypatch.setattr(graph, "new_links", short)
    with pytest.raises(TooLargeError, match="memory"):
        solve(duel(3, 2))
    assert not advise(duel(3, 2)).exact
