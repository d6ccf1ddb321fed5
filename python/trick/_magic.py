"""`%%trick` and `%trick`, for IPython and Jupyter."""

import sys
from typing import Any, Literal

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring
from IPython.display import publish_display_data

from trick._errors import Error, Warning
from trick._session import Listener, Session


class CellError(Error):
    """IPython shows only the report, since a traceback would be all of this package and none of the cell."""

    def _render_traceback_(self) -> list[str]:
        return self.report.splitlines()


class Cell(Listener):
    def picture(self, text: str, html: str) -> None:
        publish_display_data({"text/plain": text, "text/html": html})

    def warning(self, warning: Warning) -> None:
        sys.stdout.flush()
        print(warning.report, file=sys.stderr, flush=True)


@magics_class
class TrickMagics(Magics):
    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self.variables: dict[str, Any] = shell.user_ns
        self.session = Session()

    @magic_arguments(name="trick")
    @argument("names", nargs="*", help="Python variables that this cell can use.")
    @argument("--seed", type=int, help="Makes the random choices from here on repeatable.")
    @argument("--session", help="A variable that holds the trick.Session to use from here on.")
    @cell_magic("trick")  # type: ignore[arg-type]
    def cell(self, line: str, code: str) -> None:
        """Runs the cell, and draws its cards, odds and strategies. All cells share their names."""
        options = parse_argstring(self.cell, line.replace(",", " "))
        if options.session is not None:
            session = self.variable(options.session)
            if not isinstance(session, Session):
                raise UsageError(f"`{options.session}` is not a trick.Session")
            self.session = session
        names = {name: self.variable(name) for name in options.names}
        if options.seed is not None:
            self.session.seed(options.seed)
        # The `%%trick` line is the cell's first, so reports count it too.
        self.perform("draw", f"\n{code}", names)

    # Braces belong to the language, so IPython must not fill them in.
    @no_var_expand
    @line_magic("trick")  # type: ignore[arg-type]
    def line(self, code: str) -> Any:
        """Gives the value of one line to Python, as in `aces = %trick odds { … }`. It sees the cells' names."""
        return self.perform("eval", code, {})

    def perform(self, way: Literal["eval", "draw"], code: str, names: dict[str, object]) -> Any:
        try:
            return self.session._perform(way, code, names, Cell())
        except Error as error:
            raise CellError(*error.args) from None

    def variable(self, name: str) -> object:
        if name not in self.variables:
            raise UsageError(f"Python has no variable `{name}`; the code goes on the lines below `%%trick`")
        return self.variables[name]
