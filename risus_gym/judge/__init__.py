"""The judge: a learned evaluator of any position, and the look-ahead that sums it over the exact dice.

`facts` describes a position, `network` values it, `tree` lists what can follow a decision, `lookahead` joins
the three, `playouts` plays whole games that way, and `rollouts` makes an estimate of those games.
"""
