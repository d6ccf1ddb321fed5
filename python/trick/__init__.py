"""A small pipeline language for decks of cards: perform a trick, prove it, and get exact odds.

>>> import trick
>>> trick.Session().eval("odds { choose deck > 1 }", deck=[1, 2, 3])
{False: Fraction(1, 3), True: Fraction(2, 3)}
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from trick._errors import Error, Warning
from trick._native import VERSION, Card
from trick._session import Session

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = ["Card", "Error", "Session", "Warning"]
__version__: str = VERSION


def load_ipython_extension(shell: InteractiveShell) -> None:
    """What `%load_ext trick` calls."""
    from trick._magic import TrickMagics

    shell.register_magics(TrickMagics)
