"""What the scenario and recipe models share: strictness, field types and readable errors."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_NAME_LENGTH
from risus_gym.base.names import suggest
from risus_gym.base.text import clean, fold, shorten
from risus_gym.sheets.reader import read_sheet

PAGE_KEY = "$page"  # under which the GM's page saves its own document. Nothing else reads it
_EXPECTED = {  # by pydantic's name for the error, whose own words are for programmers
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "a whole number"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
    **dict.fromkeys(("model_type", "dict_type"), "a table of keys and values"),
    **dict.fromkeys(("tuple_type", "list_type"), "a list"),
    "string_type": "text",
    "literal_error": "{expected}",
    "greater_than": "more than {gt:,.15g}",
    "greater_than_equal": "at least {ge:,.15g}",
    "less_than": "less than {lt:,.15g}",
    "less_than_equal": "at most {le:,.15g}",
    "too_short": "a list of at least {min_length}",
}


class Model(BaseModel):
    """An immutable table of settings that refuses unknown keys with a suggestion."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        known = {}
        for written, value in data.items():
            key = fold(str(written)).replace(" ", "_").replace("-", "_")
            if key in ("$schema", PAGE_KEY):
                continue
            if key not in cls.model_fields:
                raise RisusError(f'unknown key "{shorten(str(written))}".{suggest(key, list(cls.model_fields))}')
            if key in known:
                raise RisusError(f'the key "{key}" is given twice.')
            known[key] = value
        return cls._prepared(known)

    @classmethod
    def _prepared(cls, data: dict[str, Any]) -> dict[str, Any]:
        """A model may override this, to work on its table once the keys are tidy."""
        return data

    def to_dict(self) -> dict[str, Any]:
        """Plain data that `parse` reads back, without the settings left at their defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)


M = TypeVar("M", bound=Model)


def parse(model: type[M], data: Any) -> M:
    """Validate plain data. A `RisusError` names the fighter and the field at fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise RisusError(_explain(error, data)) from None


def _explain(error: ValidationError, data: Any) -> str:
    first = error.errors(include_url=False)[0]
    places: list[str] = []
    for step in (step for step in first["loc"] if step != "[key]"):
        try:
            data = data[step]
        except (LookupError, TypeError):
            data = None
        if isinstance(step, int) and places:
            name = _name_in(data)
            label = f'"{shorten(name)}"' if isinstance(name, str) else str(step + 1)
            places[-1] = f"{places[-1].removesuffix('s')} {label}"
        else:
            places.append(shorten(str(step)))
    if first["type"] == "value_error":
        cause = str(first["ctx"]["error"])
    elif first["type"] == "missing":
        cause = "this field is required."
    elif first["type"] == "too_long":
        cause = f"there are {len(first['input'])}, and the limit is {first['ctx']['max_length']}."
    elif expected := _EXPECTED.get(first["type"]):
        cause = f"should be {expected.format(**first.get('ctx', {}))}, not {shorten(repr(first['input']))}."
    else:
        cause = f"{shorten(repr(first['input']))} cannot be used here."
    return ": ".join([*places, cause])


def _name_in(entry: Any) -> object:
    """What an entry of a list calls itself, if anything: by its name, or by the name on its sheet."""
    if not isinstance(entry, Mapping):
        return None
    with suppress(RisusError):
        sheet = entry.get("cliches")
        return entry.get("name") or (read_sheet(sheet).name if isinstance(sheet, str) else None)
    return None


def _name(text: str) -> str:
    if not 0 < len(name := clean(text)) <= MAX_NAME_LENGTH:
        raise RisusError(f"a name needs 1 to {MAX_NAME_LENGTH} characters.")
    return name


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise RisusError(f"should be a number, not {str(value).lower()}.")
    return value


Keyword = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)
Number = BeforeValidator(_not_a_flag)
Name = Annotated[str, AfterValidator(_name)]
Names = Annotated[
    tuple[Name, ...],
    BeforeValidator(lambda value: (value,) if isinstance(value, str) else value, str | tuple[str, ...]),
]
