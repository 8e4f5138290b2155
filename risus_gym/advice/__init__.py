"""Advice for a GM: the best option in a sentence, every option's odds, and what was assumed."""

from risus_gym.advice.adviser import Attack, advise
from risus_gym.advice.report import Advice

__all__ = ["Advice", "Attack", "advise"]
