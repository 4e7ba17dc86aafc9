"""Chooses among the passages of a page whose wording depends on the variables it is given."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from livepages.errors import PageError

_MARK = re.compile(r"\s*<<(?:(if|elif) (.+)|(else|end))>>\s*")


@dataclass
class _Choice:
    """An open `<<if>>`. It is `settled` once no later branch of it can be taken."""

    line: int
    settled: bool
    showing: bool = False


def chosen_lines(text: str, variables: Mapping[str, object]) -> dict[int, str]:
    """The lines that `<<if>>`, `<<elif>>`, `<<else>>` and `<<end>>` leave, by their numbers."""
    kept: dict[int, str] = {}
    choices: list[_Choice] = []
    for number, line in enumerate(text.split("\n"), 1):
        showing = not choices or choices[-1].showing
        mark = _MARK.fullmatch(line)
        if not mark:
            if showing:
                kept[number] = line
            continue
        word = mark[1] or mark[3]
        if word == "if":
            choices.append(_Choice(number, settled=not showing))
        elif not choices:
            raise PageError(number, f"<<{word}>> has no <<if>> before it")
        if word == "end":
            choices.pop()
            continue
        choice = choices[-1]
        choice.showing = not choice.settled and _holds(mark[2] or "True", variables, number)
        choice.settled |= choice.showing
    if choices:
        raise PageError(choices[-1].line, "this <<if>> has no <<end>>")
    return kept


def _holds(condition: str, variables: Mapping[str, object], line: int) -> bool:
    try:
        return bool(eval(condition, dict(variables)))
    except Exception as error:
        raise PageError(line, f"{condition}: {type(error).__name__}: {error}") from error
