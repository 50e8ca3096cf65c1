"""The entry point: parses the command line, and turns errors into one line."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

import rolecall
from rolecall.cli import convert, data, evaluate, label, score, serve, train, tune
from rolecall.errors import RolecallError
from rolecall.progress import say


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="rolecall", description="Who did what to whom, where and when.")
    parser.add_argument("--version", action="version", version=f"rolecall {rolecall.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (label, convert, score, evaluate, data, train, tune, serve):
        command = commands.add_parser(
            module.__name__.rpartition(".")[2], help=module.__doc__, description=module.__doc__
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python must not flush to it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (RolecallError, OSError) as error:
        is_file = isinstance(error, OSError) and error.filename
        message = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and is_file else str(error)
        say("rolecall: " + "; ".join([message, *getattr(error, "__notes__", ())]))
        return 1
    except KeyboardInterrupt:
        say("rolecall: interrupted")
        return 130
    return 0
