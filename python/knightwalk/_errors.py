"""The errors and warnings of knightwalk."""


class BadInput(ValueError):
    """An argument or a file is wrong, or past a limit."""


class TooExpensive(BadInput):
    """The job would take too long, or too much memory."""


class SolverError(RuntimeError):
    """An outside program crashed, hung or stopped answering."""


class Caveat(UserWarning):
    """A result could be misread, or an input may not be what was meant."""
