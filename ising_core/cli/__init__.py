"""The ``ising`` command. Its modules import the heavy libraries only when they run."""

import importlib
from typing import Any

import click

COMMANDS = ("sample", "check", "partition", "sweep", "render")


class _BadInput(click.ClickException):
    exit_code = 2  # as for a mistyped option; 1 is a failed check


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        except ValueError as error:
            from ising_core.inputs import IsingError

            if not isinstance(error, IsingError):
                raise
            message = str(error)
        raise _BadInput(message)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The app's port. By default the first free from 8501."
)
@click.option(
    "--host",
    is_flag=False,
    flag_value="0.0.0.0",
    metavar="[ADDRESS]",
    help="Let other machines in, as for a class: on every interface, or on this address.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--reduction", metavar="FILE.py:FUNCTION", help="Show your own reduction on the Debug page.")
@click.option(
    "--lessons", type=click.Path(exists=True, file_okay=False), help="A folder of your own lessons."
)
@click.version_option(package_name="ising-worlds")
@click.pass_context
def main(context: click.Context, /, **options: Any) -> None:
    """The Ising model as spins, random clusters and even subgraphs. Alone, this command opens the app."""
    if context.invoked_subcommand is None:
        from ising_core.ui.server import serve

        serve(**options)
