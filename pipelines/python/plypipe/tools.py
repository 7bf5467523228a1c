"""Runs the tools as a pipe of child processes."""

import fcntl
import io
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, cast

REPEATED = {"player", "white", "black", "position", "tag", "not_in"}
RANGES = {"elo", "white_elo", "black_elo", "plies", "date"}


class ToolError(RuntimeError):
    """A tool is missing or has failed. The text is the tool's own message."""


def find_tool(name: str) -> str:
    """Looks in $PLYPIPE_BIN, or else on the PATH and then beside this package, installed or in a checkout."""
    nearby = [
        str(up / place) for up in Path(__file__).resolve().parents[2:5] for place in ("bin", "build/bin")
    ]
    path = shutil.which(
        name, path=os.environ.get("PLYPIPE_BIN") or os.pathsep.join(os.get_exec_path() + nearby)
    )
    if path is None:
        raise ToolError(
            f"{name} was not found; put plypipe's tools on the PATH, or their folder in PLYPIPE_BIN"
        )
    return path


def flags(options: Mapping[str, object]) -> list[str]:
    """Spells from_ply=11 as --from-ply=11, True as a bare flag, and a list as its option wants it."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, list | tuple | set):
            if not value:
                raise ValueError(f"{name} is empty")
            entries = ["" if entry is None else str(entry) for entry in value]
            joined = entries if name in REPEATED else [(":" if name in RANGES else ",").join(entries)]
            words += [f"{flag}={entry}" for entry in joined]
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


@contextmanager
def pipe(commands: Sequence[Sequence[str]]) -> Iterator[io.BufferedReader]:
    """Gives the last command's output, which must be read to its end. Raises ToolError if any fails."""
    with ExitStack() as stack:
        messages = stack.enter_context(tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace"))
        children: list[subprocess.Popen[bytes]] = []
        output: IO[bytes] | None = None
        for name, *arguments in commands:
            child = subprocess.Popen(
                [find_tool(name), *arguments], stdin=output, stdout=subprocess.PIPE, stderr=messages
            )
            stack.enter_context(child)
            # A roomy pipe lets the tool run while Python works. Failure only costs speed.
            with suppress(OSError):
                fcntl.fcntl(cast(IO[bytes], child.stdout), fcntl.F_SETPIPE_SZ, 1 << 20)
            stack.callback(child.terminate)
            children.append(child)
            if output is not None:
                output.close()
            output = child.stdout

        def wait() -> None:
            failures = [
                f"{command[0]} ended with status {child.returncode}"
                for command, child in zip(commands, children, strict=True)
                if child.wait() != 0
            ]
            messages.seek(0)
            text = messages.read()
            if failures:
                raise ToolError(text + failures[0]) from None
            sys.stderr.write(text)

        try:
            yield cast(io.BufferedReader, output)
        except EOFError:
            wait()  # A tool's own message says more.
            raise
        wait()
