"""What every benchmark needs: commands and servers to time, and figures to report."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, Self

CHECKOUT = Path(__file__).resolve().parent.parent
SEXTANT = str(Path(os.environ.get("SEXTANT_BIN") or CHECKOUT / "target/release/sextant").resolve())
# Status 1 is an answer too: no match from `rg`, or an error found by `verify`.
ANSWERS = (0, 1)
# A checker that finds errors has still run to its end.
CHECKED = (0, 1, 2)


@dataclass(frozen=True)
class Figure:
    """One result. `raw` is the measurement behind a ratio; `target` is the most it should be."""

    name: str
    value: float
    unit: str
    target: float | None = None
    raw: str = ""

    @property
    def is_miss(self) -> bool:
        return self.target is not None and self.value > self.target


def table(title: str, figures: Iterable[Figure]) -> list[Figure]:
    print(f"\n## {title}\n\n| | Result | Measured | Target |\n|---|--:|--:|--:|")
    shown = []
    for figure in figures:
        digits = 0 if figure.value >= 20 or figure.value == int(figure.value) else 2
        target = "" if figure.target is None else f"{figure.target:g}"
        result = f"{figure.value:.{digits}f} {figure.unit}"
        miss = " (missed)" if figure.is_miss else ""
        print(f"| {figure.name} | {result} | {figure.raw} | {target}{miss} |", flush=True)
        shown.append(figure)
    return shown


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def cost(folder: Path, *command: str, statuses: Container[int] = (0,)) -> Cost:
    """Runs a command to its end. An exit status that is not in `statuses` stops the benchmark."""
    started = time.perf_counter()
    null = subprocess.DEVNULL
    child = subprocess.Popen(command, cwd=folder, stdin=null, stdout=null, stderr=null)
    _, status, usage = os.wait4(child.pid, 0)
    wall = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in statuses:
        sys.exit(f"{command[:2]} exited with {child.returncode}")
    per_megabyte = 1 << (20 if sys.platform == "darwin" else 10)
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_megabyte)


def ask(folder: Path, *args: str) -> Any:
    """The JSON answer of one command."""
    done = subprocess.run([SEXTANT, "--json", *args], cwd=folder, capture_output=True)
    if done.returncode not in ANSWERS or done.stderr:
        sys.exit(f"sextant {args[0]} exited with {done.returncode}: {done.stderr!r}")
    return json.loads(done.stdout)


def git(folder: Path, *args: str) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    subprocess.run(["git", *identity, *args], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def commit_all(folder: Path) -> None:
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Snapshot")


def rg_seconds(folder: Path, names: Iterable[str]) -> float:
    """The floor for questions: the median wall time of one search that a model would make."""
    return median(cost(folder, "rg", "-nw", name, ".", statuses=ANSWERS).wall for name in names)


def p95(times: Iterable[float]) -> float:
    ordered = sorted(times)
    return ordered[int(0.95 * (len(ordered) - 1))]


def against_rg(name: str, seconds: float, floor: float, target: float | None = None) -> Figure:
    return Figure(name, seconds / floor, "x rg", target, f"{seconds * 1000:.1f} ms")


def cache_megabytes() -> float:
    files = Path(os.environ["SEXTANT_CACHE_DIR"]).rglob("*")
    return sum(path.stat().st_size for path in files if path.is_file()) / (1 << 20)


def clear_cache() -> None:
    shutil.rmtree(os.environ["SEXTANT_CACHE_DIR"], ignore_errors=True)


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder, with a cache and a state folder of its own in force."""
    with tempfile.TemporaryDirectory(prefix="sextant-bench-") as name:
        folder = Path(name).resolve()
        os.environ["SEXTANT_CACHE_DIR"] = str(folder / "cache")
        os.environ["SEXTANT_STATE_DIR"] = str(folder / "state")
        yield folder


def while_edited(path: Path, addition: str, measure: Callable[[], float]) -> float:
    """Measures with `addition` at the end of a file, then puts the file back."""
    original = path.read_bytes()
    path.write_bytes(original + addition.encode())
    try:
        return measure()
    finally:
        path.write_bytes(original)


class Server:
    """A running `sextant serve`, as Pi has it."""

    command: tuple[str, ...] = ("serve",)

    def __init__(self, folder: Path, watch: bool = True) -> None:
        self.process = subprocess.Popen(
            [SEXTANT, *self.command],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"SEXTANT_NO_WATCH": "" if watch else "1"},
        )
        self.events: list[Any] = []
        self.last_seconds = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def call(self, method: str, **params: Any) -> Any:
        return self.exchange({"id": 1, "method": method, "params": params})

    def seconds(self, method: str, **params: Any) -> float:
        """From sending a request to having the whole of its reply."""
        self.call(method, **params)
        return self.last_seconds

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def exchange(self, request: dict[str, Any]) -> Any:
        assert self.process.stdout
        started = time.perf_counter()
        self.send(request)
        for line in self.process.stdout:
            self.last_seconds = time.perf_counter() - started
            message = json.loads(line)
            if "result" in message:
                return message["result"]
            if "error" in message:
                sys.exit(f"{request} failed: {message['error']}")
            self.events.append(message)
        sys.exit(f"the server exited with {self.process.wait()}")

    def usage(self) -> Cost:
        """Its CPU time so far, and its resident memory now. Linux only."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        cpu = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return Cost(0, cpu, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / (1 << 20))


class Mcp(Server):
    """A running `sextant mcp`."""

    command = ("mcp", "--structured")

    def __enter__(self) -> Self:
        client = {"name": "bench", "version": "0"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self.exchange({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        return self

    def call(self, method: str, **params: Any) -> Any:
        call = {"name": method, "arguments": params}
        result = self.exchange({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
        if result.get("isError"):
            sys.exit(f"{call} failed: {result['content']}")
        return result["structuredContent"]
