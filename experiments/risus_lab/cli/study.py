"""`risus study`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from risus_lab.cli.flags import Force, RuleFlags
from risus_lab.terminal import say


def study(
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the page, plots, data and sheet.")],
    rule: RuleFlags = None,
    force: Force = False,
) -> None:
    """Work out when to go all-out. Writes a page, plots, CSV data and a printable GM's sheet."""
    from risus_lab.cli.drafts import rules_of
    from risus_lab.research.study.scope import Scope, study_rules

    rules = study_rules(rules_of(rule))

    from risus_lab.research.study.claims import price
    from risus_lab.research.study.publish import PAGE, SHEET, publish

    found = publish(rules, Scope(), out, force)
    say(f"{found.thumb}.", "bold")
    say(price(found))
    say(f"\nRead {out / PAGE}, and print {out / SHEET}.")
