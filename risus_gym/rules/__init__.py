"""The rules, written once: state, legal choices, exchanges, harm and turn order."""
