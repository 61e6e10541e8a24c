"""A build of Sextant, and the two ways of asking it: a server and a single command."""

import contextlib
import copy
import hashlib
import json
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Any

from failure import Failure
from git import plain_environment

Json = dict[str, Any]
PATIENCE_SECONDS = 600


class Build:
    """A private copy of a binary, so that a rebuild during a run cannot mix two builds' answers."""

    def __init__(self, binary: Path, folder: Path) -> None:
        if not binary.is_file():
            raise Failure(f"{binary} is not a file: run `cargo build --release`, or name a binary")
        folder.mkdir()
        self.name = str(binary)
        self.binary = Path(shutil.copy(binary, folder))
        with self.binary.open("rb") as file:
            self.hash = hashlib.file_digest(file, "sha256").hexdigest()[:16]


class Refusal(Failure):
    """The engine replied with an error."""


class Engine:
    """Asks one build about one tree. Its index and state go under `home`."""

    def __init__(self, build: Build, root: Path, home: Path) -> None:
        self.command = [str(build.binary), "-C", str(root)]
        self.environment = plain_environment() | {
            "HOME": str(home),
            "PI_CODING_AGENT_DIR": str(home / "pi"),
            "SEXTANT_CACHE_DIR": str(home / "cache"),
            "SEXTANT_STATE_DIR": str(home / "state"),
        }
        self.server: subprocess.Popen[bytes] | None = None
        self.measures = False
        """Whether `compile` also gives what its models saw."""

    def at(self, root: Path) -> "Engine":
        """The same build and home, asked about another tree."""
        other = copy.copy(self)
        other.command, other.server = [*self.command[:-1], str(root)], None
        return other

    def close(self) -> None:
        if self.server:
            self.server.kill()
            with contextlib.suppress(BrokenPipeError):
                self.server.communicate()

    def run(self, *args: str) -> Json:
        """One command's JSON. Exit status 1 is an answer."""
        try:
            done = subprocess.run(
                [*self.command, "--json", *args],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=self.environment,
                timeout=PATIENCE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"{args} took over {PATIENCE_SECONDS} s") from None
        if done.returncode not in (0, 1):
            raise Failure(f"{args} exited with {done.returncode}: {done.stderr.decode().strip()}")
        return dict(json.loads(done.stdout))

    def ask(self, method: str, **params: Any) -> Json:
        """One request's result, from a server that lives until `close`."""
        if not self.server:
            pipe = subprocess.PIPE
            self.server = subprocess.Popen(
                [*self.command, "serve"], stdin=pipe, stdout=pipe, env=self.environment
            )
        assert self.server.stdin and self.server.stdout
        watchdog = threading.Timer(PATIENCE_SECONDS, self.server.kill)
        watchdog.start()
        try:
            with contextlib.suppress(BrokenPipeError):
                request = {"id": 1, "method": method, "params": params}
                self.server.stdin.write(json.dumps(request).encode() + b"\n")
                self.server.stdin.flush()
            for reply in map(json.loads, self.server.stdout):
                if "error" in reply:
                    raise Refusal(reply["error"]["message"])
                if "result" in reply:
                    return dict(reply["result"])
        finally:
            watchdog.cancel()
        raise Failure(f"the server ended with {self.server.wait()} during {method} {params}")

    def verify(self, base: str = "HEAD") -> Json:
        self.ask("index")
        return self.ask("verify", base=base, disabledRules=[])

    def compile(self, prompt: str, **params: Any) -> Json:
        # A server answers from a partial index while it catches up, which would measure the clock.
        self.ask("index")
        return self.ask("compile", prompt=prompt, measure=self.measures, **params)


def errors(report: Json) -> list[Json]:
    return [finding for finding in report["findings"] if finding["severity"] == "error"]


def describe(finding: Json) -> str:
    return f"{finding['path']}:{finding['line']} [{finding['rule']}] {finding['message']}"
