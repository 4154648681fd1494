"""How a command behaves in a shell: errors, notes, progress bars, pipes and Ctrl-C."""

import gc
import io
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from mltrees._util.messages import InputError

INTERRUPTED = 130


def echo(result: object, end: str = "\n") -> None:
    """Print a result. Without `color`, click would strip what looks like escapes from values."""
    click.echo(f"{result}{end}", nl=False, color=True)


def echo_json(result: object) -> None:
    import json

    echo(json.dumps(result, ensure_ascii=False))


def echo_result(result: Any, as_json: bool) -> None:
    """Print a result's text, or its `to_dict()` as JSON."""
    if as_json:
        echo_json(result.to_dict())
    else:
        echo(result)


def announce(*files: Path | None) -> None:
    """Say which files were written, if any."""
    if names := ", ".join(str(file) for file in files if file):
        click.echo(f"Wrote {names}.", err=True)


def _drop_unwritable_output() -> None:
    """Python would try it again on exit, and print a traceback after our message."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()


class BadInput(click.ClickException):
    exit_code = 2


class Program(click.Command):
    """A command that ends with one plain message where the input is bad.

    Scripts use its subclass `cli.script.Script`.
    """

    def invoke(self, ctx: click.Context) -> Any:
        import logging

        from mltrees._util.progress import bars_wanted

        if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
            # Under `python -u`, a write that a full disk cuts short would go unnoticed.
            sys.stdout = open(sys.stdout.fileno(), "w", closefd=False)  # noqa: SIM115
        for stream in (sys.stdout, sys.stderr):
            # Windows would otherwise write a redirected tree in its local code page.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        gc.set_threshold(100_000)  # By default, a large tree's nodes are scanned over and over.
        notes = logging.StreamHandler(sys.stderr)
        notes.setFormatter(logging.Formatter("Note: %(message)s"))
        logging.getLogger("mltrees").addHandler(notes)
        bars = bars_wanted.set(sys.stderr.isatty())
        try:
            return super().invoke(ctx)
        except InputError as error:
            _drop_unwritable_output()
            raise BadInput(str(error)) from error
        except MemoryError as error:
            raise BadInput("out of memory; try fewer rows or columns, or --max-depth") from error
        except BrokenPipeError:
            raise  # click ends quietly.
        except OSError as error:
            _drop_unwritable_output()
            place = f"{error.filename}: " if error.filename else ""
            raise BadInput(f"{place}{error.strerror or error}") from error
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)
        finally:
            bars_wanted.reset(bars)
            logging.getLogger("mltrees").removeHandler(notes)
