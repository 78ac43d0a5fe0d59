"""The command line. A command's module is imported only when that command is run."""

import importlib
import io
import sys
from pathlib import Path

import click

from axle_desktop import __version__, logbook

_MODULES = {
    "study": "study",
    "create": "vaults",
    "status": "vaults",
    "withdraw": "vaults",
    "recover": "vaults",
    "kit": "exchange",
    "update": "exchange",
    "bundle": "exchange",
    "merge": "exchange",
    "retire": "exchange",
    "passphrase": "vaults",
    "restore": "vaults",
    "analyse": "analysis",
    "export": "analysis",
    "power": "analysis",
    "plan": "analysis",
    "codes": "codes",
    "rehearse": "rehearse",
    "judge": "judge",
    "models": "models",
    "transcribe": "transcribe",
    "doctor": "doctor",
    "diagnose": "doctor",
}


@click.command(hidden=True)
@click.argument("file", type=click.Path(path_type=Path, exists=True), required=False)
def _window(file: Path | None) -> None:
    from axle_ui.app import run

    sys.exit(run(file))


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and (Path(args[0]).suffix or Path(args[0]).exists()):
            return "", _window, args
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # A file's name need not be in the terminal's encoding.
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            raise click.ClickException(logbook.describe(error)) from error


@click.group(cls=_Commands, invoke_without_command=True, subcommand_metavar="[FILE | COMMAND [ARGS]...]")
@click.version_option(__version__, prog_name="axle")
@click.pass_context
def axle(ctx: click.Context) -> None:
    """Annotation studies in the field. With no command, opens the app, on a vault or kit if one is named.

    A vault's passphrase is asked for, or taken from AXLE_PASSPHRASE.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(_window)


def main() -> None:
    axle(prog_name="axle")
