"""The one document that the page edits, and all that is done to it.

It is an adventure in which each character, cliché and encounter has an id. A file that the page saves is an adventure,
with that document under the key `$page`, at `version` 3. A link is gzipped JSON in base 64, also at `version` 3.

Storage keys:
    risus-table-3:document: the document.
    risus-table-3:at, risus-table-3:view: the encounter and the view that are open.
    risus-table-3:typed, risus-table-3:history: text that is not imported yet, and the tab's undo history.
    risus-table-3:fight: the scenario and its events, at `version` 2. A move is stored by its meaning, such as
        `{"action": "attack", "cliche": 1}`, a roll by its faces or its seed, and the GM's change as a `correction`.
    risus-table-2:…, risus-table-1: what earlier releases stored. They are read if there is nothing newer, and are never
        changed.

Versions 1 and 2 held a card of text for each sheet. Each card becomes a character, and one that cannot be read goes
into the box for pasting. A link or a fight of version 1 keeps the teams of its day: any side may team up, unless it is
mostly a head count. A fight kept under `risus-table-1` also resumes with `turn_order = listed`, `team_hits = one`, and
no bonus dice or lost tools from its sheets. A new fight from those sheets gets the usual rules.
"""
