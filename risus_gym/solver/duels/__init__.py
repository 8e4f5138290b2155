"""A quicker walk for classic duels. It finds the graph that `explore` does, asking the rules far less often.

A duellist's *condition* is its dice and Lucky Shots. Its choices depend only on that, and what an exchange
takes from the two depends only on their declarations and the dice in the two clichés. So each answer of
the rules is remembered, and most of the work is adding numbers up.

Each turn and ending has a *place*, a number made of both conditions, the round and the attacker. An exchange
always leads to a lower one. A turn's nodes are the attacker's menu, then the defender's for each declaration.
"""
