"""The `trick` command."""

import signal
import sys
from typing import NoReturn

from trick._native import command


def main() -> NoReturn:
    # Python would only note a Ctrl-C, for code of its own that never runs again.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    command(["trick", *sys.argv[1:]])


if __name__ == "__main__":
    main()
