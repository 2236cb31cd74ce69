"""Shows a long job on standard error: a bar on a terminal, and plain lines anywhere else."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

import click

from bw.text.quoting import printable
from tablegen.progress import Progress, Reporter

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def showing_progress(title: str, after_seconds: float = 0) -> Iterator[Reporter]:
    title, stack = printable(title), ExitStack()
    # The bar appears at the first report, so a job with nothing to do never imports rich.
    bar = cache(lambda: stack.enter_context(_new_bar()))
    last_stage, last_shown = "", 0.0

    def move_bar(progress: Progress) -> None:
        label, [task] = f"{title}: {progress.stage}", bar().task_ids
        bar().update(task, completed=progress.fraction, description=label, detail=progress.detail)

    def write_line(progress: Progress) -> None:
        nonlocal last_stage, last_shown
        now = time.monotonic()
        if progress.stage != last_stage or now - last_shown >= SECONDS_BETWEEN_LINES:
            last_stage, last_shown = progress.stage, now
            share = "" if progress.stage == "waiting" else f" {progress.fraction:.0%}"
            line = f"{title}: {progress.stage}{share} {progress.detail}"
            click.echo(line.rstrip(), err=True)

    show = move_bar if sys.stderr.isatty() else write_line
    shown_from = time.monotonic() + after_seconds
    with stack:
        yield lambda progress: show(progress) if time.monotonic() >= shown_from else None


def _new_bar() -> "Bar":
    from rich import console, progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[detail]}"),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=1, detail="")
    return bar
