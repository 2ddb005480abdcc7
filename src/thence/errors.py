"""Errors that users can act on. Each message names the cause and the cure."""

from collections.abc import Collection


class ThenceError(Exception):
    """Base of every error that thence raises on purpose."""


class InputError(ThenceError, ValueError):
    """A text, file or option cannot be used."""


class TooLongError(InputError):
    """A text is past the limit on length."""


class ModelError(ThenceError):
    """A model folder is missing, damaged or of another format."""


class CollectionError(ThenceError):
    """A collection cannot be opened or written, or lacks what was asked for."""


class NotFoundError(CollectionError):
    """A collection has no such article or story."""


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {what} {value!r}; choose one of {', '.join(choices)}")


def check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise InputError(f"top is {top}; give 1 or more")
