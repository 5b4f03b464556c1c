"""Define the entry point of the `argxai` command, which maps errors and signals to exit statuses."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from argxai.schema.errors import ArgxaiError

_TERMINATION_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_SIGNAL_EXIT_STATUS_BASE = 128
_EXIT_RETRY_SECONDS = 5


@contextmanager
def _unwind_on_signal() -> Iterator[None]:
    """Raise an exception on SIGINT, SIGTERM or SIGHUP, so that cleanup runs, and exit with 128 plus its number."""
    received_signals: list[int] = []

    def retry_exit(_signal_number: int, _: FrameType | None) -> None:
        if sys.exception() is None:  # no cleanup is running, so a library has discarded the exception
            sys.exit(_SIGNAL_EXIT_STATUS_BASE + received_signals[0])

    def handle_signal(signal_number: int, _: FrameType | None) -> None:
        received_signals.append(signal_number)
        if hasattr(signal, "SIGALRM"):
            signal.signal(signal.SIGALRM, retry_exit)
            signal.setitimer(signal.ITIMER_REAL, _EXIT_RETRY_SECONDS, _EXIT_RETRY_SECONDS)
        if signal_number == signal.SIGINT:
            raise KeyboardInterrupt
        # A closing terminal and `timeout` both send their signal twice, which must not abort the cleanup.
        if len(received_signals) == 1:
            sys.exit(_SIGNAL_EXIT_STATUS_BASE + signal_number)

    for signal_number in (signal.SIGINT, *_TERMINATION_SIGNALS):
        if signal.getsignal(signal_number) is not signal.SIG_IGN:  # `nohup` ignores SIGHUP
            signal.signal(signal_number, handle_signal)
    try:
        yield
    except BaseException as error:
        # A library may have replaced the exception: watchfiles raises KeyboardInterrupt for any signal.
        if received_signals:
            sys.exit(_SIGNAL_EXIT_STATUS_BASE + received_signals[0])
        if isinstance(error, KeyboardInterrupt):  # raised by native code with its own SIGINT handler
            sys.exit(_SIGNAL_EXIT_STATUS_BASE + signal.SIGINT)
        raise
    finally:
        if received_signals and hasattr(signal, "SIGALRM"):
            signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def terminate_without_cleanup() -> Iterator[None]:
    """Let SIGTERM and SIGHUP end the process at once, around native code that never runs Python's signal handlers.

    Yields:
        None. The enclosed code must not create temporary files.
    """
    handlers = {number: handler for number in _TERMINATION_SIGNALS if callable(handler := signal.getsignal(number))}
    for signal_number in handlers:
        signal.signal(signal_number, signal.SIG_DFL)
    try:
        yield
    finally:
        for signal_number, handler in handlers.items():
            signal.signal(signal_number, handler)


def main() -> None:
    """Run the command in `sys.argv`. On an `ArgxaiError`, print it to standard error and exit with status 1."""
    try:
        with _unwind_on_signal():
            _run_command()
    except ArgxaiError as error:
        from argxai.console.output import escape_control_characters

        sys.exit(escape_control_characters(f"argxai: {error}"))
    except BrokenPipeError:  # the consumer, such as `head`, closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _run_command() -> None:
    if sys.argv[1:2] == ["--version"]:
        from importlib.metadata import version

        print(f"argxai {version('argxai')}")
        return
    from argxai.cli.app import ROOT_GROUP  # imported here, so that Ctrl-C during the import is handled too

    ROOT_GROUP.main(prog_name="argxai")
