"""Runs the tools as a pipe of child processes, and spells their options."""

import csv
import fcntl
import functools
import io
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast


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


@functools.cache
def options_of(tool: str) -> dict[str, dict[str, str]]:
    """The rows of its --list-options, by the names that Python gives the options."""
    with Pipe([[tool, "--list-options"]]) as pipe:
        lines = pipe.output.read().decode().splitlines()
    return {row["option"].replace("-", "_"): row for row in csv.DictReader(lines, delimiter="\t")}


def command(tool: str, options: Mapping[str, object]) -> list[str]:
    """Spells from_ply=11 as --from-ply=11, True as a bare flag, and a list as its option wants it."""
    words = [tool]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, Iterable) and not isinstance(value, str):
            words += [f"{flag}={entry}" for entry in spell_list(name, value, options_of(tool).get(name, {}))]
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


def spell_list(name: str, values: Iterable[object], option: Mapping[str, str]) -> list[str]:
    if isinstance(values, Mapping):
        values = [f"{key}={value}" for key, value in values.items()]
    entries = ["" if value is None else str(value) for value in values]
    if not entries:
        raise ValueError(f"{name} is empty")
    if isinstance(values, set | frozenset):
        entries.sort()
    if option.get("kind") == "repeated":
        return entries
    return [(":" if ":" in option.get("value", "") else ",").join(entries)]


class Pipe:
    """Tools that each read the one before.

    A `with` block must read `output` to its end, and raises ToolError if a tool has failed. A block that is
    left by any other exception than EOFError stops the tools.
    """

    def __init__(self, commands: Sequence[Sequence[str]], fed: bool = False) -> None:
        self.names = [words[0] for words in commands]
        self.children: list[subprocess.Popen[bytes]] = []
        self.messages = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self.messages_shown = 0
        self.awaits_input = fed
        self.feeding_failure: BaseException | None = None
        source: IO[bytes] | int | None = subprocess.PIPE if fed else None
        try:
            for name, *arguments in commands:
                child = subprocess.Popen(
                    [find_tool(name), *arguments], stdin=source, stdout=subprocess.PIPE, stderr=self.messages
                )
                if self.children:
                    self.output.close()
                self.children.append(child)
                source = self.output
                # A roomy pipe lets the tool run while Python works. Failure only costs speed.
                with suppress(OSError):
                    fcntl.fcntl(self.output, fcntl.F_SETPIPE_SZ, 1 << 20)
        except BaseException:
            self.stop()
            raise

    @property
    def output(self) -> io.BufferedReader:
        return cast(io.BufferedReader, self.children[-1].stdout)

    def feed(self, chunks: Iterable[bytes], more: bool = False) -> None:
        """Writes to the first tool from another thread. Unless `more` will follow, that is all its input."""
        sink = cast(IO[bytes], self.children[0].stdin)

        def write() -> None:
            try:
                for chunk in chunks:
                    try:
                        sink.write(chunk)
                    except BrokenPipeError:  # The tool has had enough, or will say what is wrong.
                        break
            except BaseException as error:
                self.feeding_failure = error
            with suppress(BrokenPipeError, ValueError):  # `stop` may have closed it.
                sink.flush() if more else sink.close()

        self.awaits_input = more
        threading.Thread(target=write, daemon=True).start()

    def new_messages(self) -> str:
        size = os.fstat(self.messages.fileno()).st_size
        text = os.pread(self.messages.fileno(), size - self.messages_shown, self.messages_shown)
        self.messages_shown = size
        return text.decode(errors="replace")

    def show_messages(self) -> None:
        if text := self.new_messages():
            sys.stderr.write(text)

    def wait(self) -> None:
        # One that has failed no longer needs those before it, which may have much left to read.
        for name, child in zip(reversed(self.names), reversed(self.children), strict=True):
            if child.wait() != 0:
                failure = ToolError(f"{self.new_messages()}{name} ended with status {child.returncode}")
                raise self.feeding_failure or failure from None
        if self.feeding_failure:
            raise self.feeding_failure

    def stop(self) -> None:
        if self.children:
            self.output.close()
        self.show_messages()
        for child in reversed(self.children):  # A tool whose reader has gone leaves no process behind.
            child.terminate()
            child.wait()
        if self.children and self.awaits_input:  # Or else the thread that feeds it closes it.
            with suppress(BrokenPipeError):
                cast(IO[bytes], self.children[0].stdin).close()
        self.messages.close()

    def __enter__(self) -> "Pipe":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind in (None, EOFError):  # A tool's own message says more.
                self.wait()
        finally:
            self.stop()
