"""The readers' plain enumerations, as choices for fields."""

from enum import Enum

_LABELS = {"CQ": "Cq", "LOG2": "log2"}


def label_of(member: Enum) -> str:
    return _LABELS.get(member.name, member.name.replace("_", " ").capitalize())


def choices_of(members: type[Enum]) -> list[tuple]:
    return [(member.value, label_of(member)) for member in members]
