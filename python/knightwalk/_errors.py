"""The errors and warnings of knightwalk, worded for Python."""

import re


class BadInput(ValueError):
    """An argument or a file is wrong, or past a limit."""


class TooExpensive(BadInput):
    """The job would take too long, or too much memory."""


class SolverError(RuntimeError):
    """An outside program crashed, hung or stopped answering."""


class Caveat(UserWarning):
    """A result could be misread, or an input may not be what was meant."""


# Quoted text is the user's own, and a replay is a shell command, so both are left alone.
_FLAG = re.compile(r"((?<!\w)'[^'\n]*'|  replay .*)|(?<![\w-])--([a-z][a-z-]*)")


def in_keywords(message: bytes) -> str:
    """Turns each --flag-name into the keyword flag_name."""
    return _FLAG.sub(
        lambda found: found[1] or found[2].replace("-", "_"),
        message.decode(errors="replace"),
    )


def error_for(kind: str, message: bytes) -> Exception:
    """The extension calls this for each of the library's exceptions."""
    kinds = {each.__name__: each for each in (BadInput, TooExpensive, SolverError, OSError)}
    return kinds[kind](in_keywords(message))
