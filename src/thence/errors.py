"""Errors that users can act on. Each message names the cause and the cure."""

from collections.abc import Collection


class ThenceError(Exception):
    """Base of every error that thence raises on purpose."""


class InputError(ThenceError, ValueError):
    """A text, file or option cannot be used."""


class ModelError(ThenceError):
    """A model folder is missing, damaged or of another format."""


class CollectionError(ThenceError):
    """A collection cannot be opened or written, or lacks what was asked for."""


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {what} {value!r}; choose one of {', '.join(choices)}")
