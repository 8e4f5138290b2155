"""A character sheet, as understood."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cliche:
    """One cliché and its rating."""

    name: str
    dice: int
    sides: int = 6
    double_pump: bool = False

    def __str__(self) -> str:
        rating = f"{self.dice}" if self.sides == 6 else f"{self.dice}d{self.sides}"
        return f"{self.name} [{rating}]" if self.double_pump else f"{self.name} ({rating})"


@dataclass(frozen=True)
class Sheet:
    """A character. `warnings` names whatever was on the page, may bear on a fight, and isn't modelled."""

    name: str | None
    cliches: tuple[Cliche, ...]
    lucky_shots: int = 0
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def __str__(self) -> str:
        """The sheet as text that reads back the same."""
        lines = [f"Name: {self.name}"] if self.name else []
        lines.append("Clichés: " + ", ".join(map(str, self.cliches)))
        if self.lucky_shots:
            lines.append(f"Lucky Shots: {self.lucky_shots}")
        return "\n".join(lines)
