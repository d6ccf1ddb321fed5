"""What a script's errors and warnings become."""


class _Report(Exception):
    report: str
    """As the command shows it, with its source and help. This is also what `str` gives."""
    code: str
    """Such as `trick::unknown_name`. Codes are stable, and wording is not."""
    place: tuple[str, int, int] | None
    """The file, line and column of the guilty part. Lines and columns count from 1."""

    def __init__(self, report: str, code: str, place: tuple[str, int, int] | None) -> None:
        super().__init__(report, code, place)
        self.report, self.code, self.place = report, code, place

    def __str__(self) -> str:
        return self.report


class Error(_Report):
    """Whatever stops a script: a mistake in it, a failed `expect` or `prove`, or a limit."""

    __module__ = "trick"


class Warning(_Report, UserWarning):
    """A legal script that most likely gives a wrong answer."""

    __module__ = "trick"
