"""Where the commands start. It imports next to nothing before it can answer Ctrl-C."""

import atexit
import gc
import os
import signal
import sys


def main(arguments: list[str] | None = None) -> None:
    # An exception would do for most of an import, but parts of it swallow or rename one.
    interruptible = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if interruptible:
        signal.signal(signal.SIGINT, _leave)
    # Python's collector would walk all that is imported several times on the way in, and again on
    # the way out. That finds nothing, and takes a tenth of a short command's time.
    gc.disable()
    from bw import cli

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    if interruptible:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    cli.main(arguments)


def teeko_player() -> None:
    main(["engine", "teeko", *sys.argv[1:]])


def _leave(*_: object) -> None:
    try:
        os.write(2, b"bw: interrupted\n")
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
