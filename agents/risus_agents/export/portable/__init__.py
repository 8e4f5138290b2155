"""The folder that `risus export` writes: the NPC as ONNX and as JavaScript, an example page, and test vectors."""
