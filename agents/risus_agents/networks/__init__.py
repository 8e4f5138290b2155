"""The learned agents besides the judge: policies, and the NPC that rates whole moves. `shipped` has their weights."""
