"""The NPC that `risus export` writes: a network that rates whole moves, with no look-ahead and so no need of the rules.

`moves` lists what can be done, `facts` describes it, `network` rates it, and `agent` weighs it and plays
that way in Python. `npc.mjs` runs the first two compiled, and does the rest in JavaScript.
"""
