from typing import Any, Literal, NoReturn, final

from trick._session import Listener

__all__ = ["VERSION", "Card", "Engine", "command"]

VERSION: str

@final
class Card:
    """A playing card and the way it faces, such as `Card("AS")`, `Card("10♥")`, `Card("Joker")` or `Card("^2D")`."""

    def __new__(cls, spelling: str) -> Card: ...
    @property
    def rank(self) -> int | None:
        """From 1, the ace, to 13, the king. A joker has none."""

    @property
    def suit(self) -> Literal["clubs", "diamonds", "hearts", "spades"] | None:
        """A joker has none."""

    @property
    def is_face_up(self) -> bool:
        """Whether it is written with `^`."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __lt__(self, other: Card, /) -> bool: ...
    def __le__(self, other: Card, /) -> bool: ...
    def __gt__(self, other: Card, /) -> bool: ...
    def __ge__(self, other: Card, /) -> bool: ...
    def __getnewargs__(self) -> tuple[str]: ...

@final
class Engine:
    def __new__(
        cls, max_memory: int | None, max_cases: int | None, timeout: float | None, threads: int | None, files: bool
    ) -> Engine: ...
    def set_seed(self, seed: int) -> None: ...
    def run(
        self,
        way: Literal["eval", "print", "draw"],
        code: str,
        names: dict[str, object],
        listen: Listener,
    ) -> Any: ...

def command(words: list[str]) -> NoReturn: ...
