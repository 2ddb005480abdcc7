"""Options that several commands share, written once."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., None]


def taking(name: str, make: Callable[..., Any]) -> Callable[[Command], Command]:
    """The command takes the options of `make` in place of `name`, which gets its result."""
    given = inspect.signature(make).parameters

    def decorate(command: Command) -> Command:
        @wraps(command)
        def wrapper(**options: Any) -> None:
            made = make(**{key: options.pop(key) for key in given})
            command(**options, **{name: made})

        own = inspect.signature(command).parameters
        every = [p for key in own for p in (given.values() if key == name else [own[key]])]
        named = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in every]
        wrapper.__signature__ = inspect.Signature(named)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {p.name: p.annotation for p in named}
        return wrapper

    return decorate
