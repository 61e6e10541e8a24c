"""Each hook's whole process, as Claude Code starts it, on a copy of Django, beside `rg`."""

import json
import subprocess
import sys
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from harness import SEXTANT, Figure, against_rg, p95, rg_seconds
from speed import Function, new_function, sampled_copy

TARGETS = {"prompt": 0.5, "stop": 1.0}


class Session:
    """One conversation. It adds the time of each event to `times`, under the name given."""

    def __init__(self, root: Path, times: dict[str, list[float]]) -> None:
        self.fields = {"session_id": str(uuid.uuid4()), "cwd": str(root)}
        self.times = times

    def send(self, row: str, name: str, **more: Any) -> str:
        """Returns what the model is told."""
        event = json.dumps({**self.fields, "hook_event_name": name, **more}).encode()
        started = time.perf_counter()
        done = subprocess.run([SEXTANT, "hook", "claude-code"], input=event, capture_output=True)
        self.times[row].append(time.perf_counter() - started)
        reply = json.loads(done.stdout or "{}")
        if done.returncode or done.stderr or "could not" in reply.get("systemMessage", ""):
            sys.exit(f"{name} failed: {done.stderr!r} {reply}")
        return str(reply.get("hookSpecificOutput", {}).get("additionalContext", ""))

    def prompt(self, row: str, prompt: str) -> str:
        return self.send(row, "UserPromptSubmit", prompt=prompt)

    def edit(self, path: Path, old: str, new: str) -> None:
        edit = {"file_path": str(path), "old_string": old, "new_string": new}
        call = {"tool_name": "Edit", "tool_input": edit, "tool_use_id": str(uuid.uuid4())}
        self.send("Before an edit", "PreToolUse", **call)
        path.write_text(path.read_text().replace(old, new))
        self.send("After an edit", "PostToolUse", **call)
        self.send("After its round: uses left behind", "PostToolBatch")

    def look(self) -> None:
        call = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_use_id": "look"}
        for name in ("PreToolUse", "PostToolUse"):
            self.send("Around a command that only reads", name, **call)
        self.send("Around a command that only reads", "PostToolBatch")


def converse(session: Session, function: Function, report: str) -> None:
    """A question, a harmless edit, a long prompt and a rename that may break callers."""
    path, original = function.path, function.path.read_text()
    head = f"def {function.name}("
    if head not in session.prompt("A session's first prompt", f"who calls {function.name}?"):
        sys.exit(f"the context lacks {function.name}")
    session.look()
    session.edit(path, original, original + new_function())
    if session.send("A stop after one edit", "Stop"):
        sys.exit(f"a harmless edit of {path} was sent back")
    session.prompt("A later prompt", f"make {function.name} log what it is given")
    session.send("A stop after no edit", "Stop")
    session.prompt("A long bug report as the prompt", report)
    session.edit(path, head, f"def {function.name}_renamed(")
    is_sent_back = bool(session.send("A stop after a rename", "Stop"))
    session.times["Renames sent back"].append(is_sent_back)
    path.write_text(original)
    session.send("The session's end", "SessionEnd")


def run(django: Path, seed: int) -> Iterator[Figure]:
    with sampled_copy(django, seed) as (root, functions, reports):
        times: dict[str, list[float]] = defaultdict(list)
        Session(root, times).prompt("With no index", f"who calls {functions[0].name}?")
        subprocess.run([SEXTANT, "index"], cwd=root, check=True, capture_output=True)
        floor = rg_seconds(root, (function.name for function in functions))
        yield Figure("rg -nw NAME", floor * 1000, "ms")
        for function, report in zip(functions, reports, strict=True):
            converse(Session(root, times), function, report)
        yield Figure(
            f"Renames sent back, of {len(functions)}", sum(times.pop("Renames sent back")), ""
        )
        for row, seconds in times.items():
            target = next((most for word, most in TARGETS.items() if word in row), None)
            yield against_rg(row, median(seconds), floor, target)
            if target:
                yield against_rg(f"{row}, 95th percentile", p95(seconds), floor)
