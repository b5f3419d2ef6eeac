"""Keywords from the library's table of options."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _core


class Option(NamedTuple):
    keyword: str
    name: str
    is_list: bool
    may_be_flag: bool
    default: object
    help: str


def _word(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    # The shortest form of a narrower float is another number.
    return str(float(value) if isinstance(value, np.floating) else value)


class Options:
    """Those of one command."""

    def __init__(self, command: str) -> None:
        self.table = {row[0]: Option(*row) for row in _core.options_for(command)}

    def words(self, given: Mapping[str, Any]) -> dict[str, list[str]]:
        """Each value as the command line would spell it."""
        if unknown := given.keys() - self.table.keys():
            raise TypeError(
                f"unknown options {sorted(unknown)}; the options are {sorted(self.table)}"
            )
        words: dict[str, list[str]] = {}
        for keyword, value in given.items():
            option = self.table[keyword]
            if option.may_be_flag and not isinstance(value, str):
                words |= {option.name: []} if value else {}
                continue
            if value is None:
                continue
            is_many = option.is_list and isinstance(value, Iterable) and not isinstance(value, str)
            words[option.name] = [str(item) for item in value] if is_many else [_word(value)]
        return words

    def document(self, function: Callable[..., object]) -> None:
        """Shows them in the signature and the docstring of a function that ends in `**options`."""
        signature = inspect.signature(function)
        *named, _ = signature.parameters.values()
        rest = [row for row in self.table.values() if row.keyword not in signature.parameters]
        named += [
            inspect.Parameter(row.keyword, inspect.Parameter.KEYWORD_ONLY, default=row.default)
            for row in rest
        ]
        function.__dict__["__signature__"] = signature.replace(parameters=named)
        lines = [f"    {row.keyword}: {row.help}\n" for row in rest]
        function.__doc__ = f"{function.__doc__}\n{''.join(lines)}"
