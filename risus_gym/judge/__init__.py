"""The judge: a learned evaluator of any position, and the look-ahead that sums it over the exact dice.

`facts` describes a position, `network` values it, `tree` lists what can follow a decision, `lookahead` joins
the three, and `playouts` plays whole fights that way, for training and for estimates.
"""
