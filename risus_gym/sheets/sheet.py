"""A character sheet, as understood."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cliche:
    """One cliché and its rating."""

    name: str  # as it was written
    dice: int  # how many it is rated at
    sides: int = 6  # of each of those dice
    double_pump: bool = False  # whether it was written in square brackets

    def __str__(self) -> str:
        return self.written(self.dice)

    def written(self, left: int) -> str:
        """Return the cliché with so many dice left, such as "Viking (3/4)"."""
        return f"{self.name} {self.rating(left)}"

    def rating(self, left: int) -> str:
        """Return its rating in brackets, with so many dice left."""
        rating = f"{self.dice}" if self.sides == 6 else f"{self.dice}d{self.sides}"
        if left < self.dice:
            rating = f"{left}/{rating}"
        return f"[{rating}]" if self.double_pump else f"({rating})"


@dataclass(frozen=True)
class Sheet:
    """A character, as `read_sheet` understood it."""

    name: str | None  # None if the text gave none
    cliches: tuple[Cliche, ...]  # in the order given
    lucky_shots: int = 0  # how many it has
    warnings: tuple[str, ...] = field(default=(), compare=False)  # whatever was left out, or read one way of two
    count: int = 1  # how many fighters share this sheet
    bonus_dice: tuple[tuple[str, int], ...] = ()  # a cliché's name, and the dice that its gear adds
    without_tools: tuple[str, ...] = ()  # the names of the clichés that lack their tools
    questing_dice: int = 0  # how many it has
    sidekicks: tuple["Sheet", ...] = ()  # a sheet for each
    dice_left: tuple[tuple[str, int], ...] = ()  # a wounded cliché's name, and the dice that it has
    notes: tuple[tuple[str, str], ...] = field(default=(), compare=False)  # a label such as "Hook", and its text

    def dice_in(self, cliche: Cliche) -> int:
        """Return the dice that one of its clichés has left."""
        return dict(self.dice_left).get(cliche.name, cliche.dice)

    def __str__(self) -> str:
        """The sheet, to show to a person. Nothing that is stored is written this way."""
        listed = ", ".join(cliche.written(self.dice_in(cliche)) for cliche in self.cliches)
        labelled = [
            ("Name", self.name),
            ("Clichés", listed),
            ("Count", self.count if self.count > 1 else None),
            ("Lucky Shots", self.lucky_shots),
            ("Questing Dice", self.questing_dice),
            *(("Bonus dice", f"+{dice} to {cliche}") for cliche, dice in self.bonus_dice),
            *(("Without tools", cliche) for cliche in self.without_tools),
            *self.notes,
            *(("Sidekick", sidekick.in_one_line()) for sidekick in self.sidekicks),
        ]
        return "\n".join(f"{label}: {text}" for label, text in labelled if text)

    def in_one_line(self) -> str:
        """The name, clichés, head count and Lucky Shots, as a sidekick is shown."""
        line = f"{self.name}: " if self.name else ""
        line += ", ".join(cliche.written(self.dice_in(cliche)) for cliche in self.cliches)
        if self.count > 1:
            line += f" x{self.count}"
        if self.lucky_shots:
            line += f", Lucky Shots: {self.lucky_shots}"
        return line
