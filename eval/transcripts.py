"""Reads the prompts and edits in a published transcript of Claude Code or Pi."""

import json
import re
from typing import Any

from engine import Json

ADDED_BY_THE_HOST = re.compile(r"<((?:system[-_]|ide_)\w+)>[\s\S]*?</\1>")


class Transcript:
    """One JSON entry on each line. Lines count from 1."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")

    def entry(self, line: int) -> Json:
        entry = json.loads(self.lines[line - 1])
        is_from_subagent = entry["type"] == "progress"
        return dict(entry["data"]["message"] if is_from_subagent else entry)

    def prompt(self, line: int) -> str:
        content = self.entry(line)["message"]["content"]
        parts = [content] if isinstance(content, str) else [b.get("text", "") for b in content]
        return ADDED_BY_THE_HOST.sub("", "\n".join(parts)).strip()

    def last_answer(self, line: int) -> str:
        """The end of what the agent last said before this line."""
        for earlier in range(line - 1, 0, -1):
            message = json.loads(self.lines[earlier - 1] or "{}").get("message") or {}
            if message.get("role") == "assistant" and (text := self.prompt(earlier)):
                return text[-4000:]
        return ""

    def edited(self, line: int, path: str, text: str) -> str:
        """The file at `path`, now holding `text`, after the edits made to it on this line."""
        entry = self.entry(line)
        outcome = entry.get("toolUseResult") or {}
        if "oldString" in outcome:
            # The outcome may hold the whole file, with changes that no tool call shows.
            return replaced(outcome.get("originalFile") or text, outcome)
        for block in entry["message"]["content"]:
            call = either(block, "input", "arguments") or {}
            if str(either(call, "file_path", "path")).endswith(path):
                text = call.get("content") or replaced(text, call)
        return text


def either(fields: Json, *spellings: str) -> Any:
    """A field that each agent spells in its own way."""
    return next((fields[name] for name in spellings if fields.get(name)), "")


def replaced(text: str, edit: Json) -> str:
    old = either(edit, "oldString", "old_string", "oldText")
    new = either(edit, "newString", "new_string", "newText")
    return text.replace(old, new, -1 if either(edit, "replaceAll", "replace_all") else 1)
