"""A frame of video: the fighters of each side, the last exchange's dice, and the last lines of the story."""

import textwrap
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from risus_gym.game.fight import Position, setup_of, state_of
from risus_gym.game.wording import Status
from risus_gym.rules.fighters import takes_part

_WIDTH, _HEIGHT, _MARGIN = 640, 480, 16  # video codecs want multiples of 16
_COLUMN = _WIDTH // 2 - 2 * _MARGIN
_FIGHTERS_TOP, _DICE_TOP, _STORY_TOP = 48, 316, 384
_ROW, _LINE, _DIE = 62, 18, 36  # heights
_STORY_LINES, _STORY_LETTERS = 5, 84
_PAPER = "#fbf8f1"
_INK = "#222222"
_FADED = "#b0aaa0"
_SIDES = ("#a3302a", "#1f5c99")


def picture(position: Position, faces: Sequence[Sequence[int]], story: Sequence[str]) -> NDArray[np.uint8]:
    """Draw a position as an RGB image, with each side's last `faces` and the last lines of the `story`."""
    image = Image.new("RGB", (_WIDTH, _HEIGHT), _PAPER)
    pen = ImageDraw.Draw(image)
    _write(pen, _MARGIN, _MARGIN - 4, position.prompt, 18, _INK, _WIDTH - 2 * _MARGIN)
    for side, colour in enumerate(_SIDES):
        left = _MARGIN + side * _WIDTH // 2
        fighters = [fighter for fighter in _present(position) if fighter.side == side]
        height = min(_ROW, (_DICE_TOP - _FIGHTERS_TOP) // len(fighters))
        for row, fighter in enumerate(fighters):
            _fighter(pen, left, _FIGHTERS_TOP + row * height, height, fighter, colour if fighter.standing else _FADED)
        _dice(pen, left, faces[side], colour)
    pen.line((_MARGIN, _STORY_TOP - 8, _WIDTH - _MARGIN, _STORY_TOP - 8), _FADED)
    lines = [part for line in story[-_STORY_LINES:] for part in textwrap.wrap(line, _STORY_LETTERS)]
    for row, line in enumerate(lines[-_STORY_LINES:]):
        _write(pen, _MARGIN, _STORY_TOP + row * _LINE, line, 13, _INK, _WIDTH - 2 * _MARGIN)
    return np.array(image)


def _present(position: Position) -> list[Status]:
    """Without the foes of a gauntlet's other fights."""
    setup = setup_of(position.fight)
    wave = state_of(position).wave
    return [fighter for row, fighter in enumerate(position.fighters) if takes_part(setup, row, wave)]


def _fighter(pen: ImageDraw.ImageDraw, left: int, top: int, height: int, fighter: Status, colour: str) -> None:
    """Its name, a bar for any health, and as much of its summary as there is room for."""
    bar = _COLUMN // 3 if fighter.max_health else 0
    _write(pen, left, top, fighter.name, min(15, height - 2), colour, _COLUMN - bar)
    if fighter.max_health:
        start = left + _COLUMN - bar
        filled = bar * (fighter.health or 0) // fighter.max_health
        pen.rectangle((start, top + 4, start + bar, top + 13), outline=colour)
        pen.rectangle((start, top + 4, start + filled, top + 13), colour)
    for row, line in enumerate(textwrap.wrap(fighter.summary, 44)[: max(0, (height - _LINE) // 14)]):
        _write(pen, left, top + _LINE + 14 * row, line, 12, _INK if fighter.standing else _FADED, _COLUMN)


def _dice(pen: ImageDraw.ImageDraw, left: int, faces: Sequence[int], colour: str) -> None:
    """A large pool gets smaller dice."""
    pitch = min(_DIE + 4, _COLUMN / max(1, len(faces)))
    size = 0.9 * pitch
    for place, face in enumerate(sorted(faces, reverse=True)):
        x = left + place * pitch
        pen.rounded_rectangle((x, _DICE_TOP, x + size, _DICE_TOP + size), size / 6, colour)
        pen.text((x + size / 2, _DICE_TOP + size / 2), str(face), _PAPER, _font(max(4, int(0.55 * size))), "mm")


def _write(pen: ImageDraw.ImageDraw, left: int, top: int, text: str, size: int, colour: str, width: int) -> None:
    while _font(size).getlength(text) > width:
        text = text[:-2] + "…"
    pen.text((left, top), text, colour, _font(size))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font has no accents."""
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), size)
