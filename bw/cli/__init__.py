"""The `bw` command. Each subcommand is the `command` of its module in `commands`."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from bw.cli.output import complain, prepare_streams
from bw.text.quoting import printable
from tablegen.errors import Error, InputError

COMMANDS = (
    "play",
    "build",
    "probe",
    "engine",
    "match",
    "review",
    "exam",
    "grade",
    "tournament",
    "stats",
    "export",
    "draw",
    "verify",
    "games",
    "serve",
)
BAD_INPUT, FAILURE = 2, 1
HELP_SETTINGS = {"help_option_names": ["-h", "--help"], "show_default": True}


class LazyGroup(click.Group):
    """Imports only the subcommand that is run, since start-up is most of a probe's time."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"bw.cli.commands.{cmd_name}").command
        return command


@click.group(cls=LazyGroup, context_settings=HELP_SETTINGS)
@click.version_option(package_name="bw-tablebase")
def bw() -> None:
    """Solve and play Black & White, Teeko, Morris and their kin.

    GAME is a name from `bw games`, or a TOML rules file.
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    run(bw, "bw", arguments)


def run(command: click.Command, name: str, arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command, turning every expected failure into one line and an exit status."""

    def fail(message: str, status: int) -> int:
        complain(message, name)
        return status

    prepare_streams()
    try:
        status = command.main(arguments, prog_name=name, standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show(shown := io.StringIO())
        click.echo(printable(shown.getvalue(), keep="\n\t"), err=True, nl=False)
        status = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        status = fail("interrupted", FAILURE)
    except Error as error:
        status = fail(str(error), BAD_INPUT if isinstance(error, InputError) else FAILURE)
    except MemoryError:
        status = fail("out of memory", FAILURE)
    except OSError as error:
        # Python would flush the unwritable output again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = FAILURE if isinstance(error, BrokenPipeError) else fail(str(error), FAILURE)
    sys.exit(status or 0)
