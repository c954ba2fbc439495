"""Recognises what other programs write by its shape, and turns it into the members of facts."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from soma.memory.facts import MAX_LABEL, NewFact
from soma.wire import jsontext
from soma_server.cli.memory import prose

Members = dict[str, Any]
Facts = Iterator[Members]

# A message up to this long stays one fact, which keeps a turn together.
_LONGEST_MESSAGE = 2000
_UNSPOKEN_ROLES = ("system", "developer", "tool", "function")
_SLACK_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
_SLACK_NOTICE = re.compile(r"(?:channel|group)_(?!topic|purpose)|bot_(?:add|remove)|tombstone")
_SLACK_PRIVATE = ("groups.json", "dms.json", "mpims.json")
# ChatGPT marks a citation with characters of private use.
_CITATION = re.compile("\ue200cite[^\ue200\ue201]*\ue201")


class Exports:
    """Reads the items of one file. What it passes over is counted in `skipped`."""

    def __init__(self, name: str, skipped: Counter[str]) -> None:
        self._path = Path(name).absolute()
        self._skipped = skipped
        self._titles: Counter[str] = Counter()

    def reader(self, item: Members) -> Callable[[Members, str], Facts] | None:
        """Returns what reads an item of a known shape, given it and a name for its thread."""
        if "ts" in item and item.get("type") == "message":
            return self._slack
        if "role" in item and "content" in item:
            return self._message
        if "text" in item:
            return None
        if isinstance(item.get("mapping"), dict):
            return self._chatgpt
        if isinstance(item.get("chat_messages"), list):
            return self._claude
        if "observations" in item and "name" in item:
            return self._entity
        if "relationType" in item:
            return self._relation
        is_mem0 = isinstance(item.get("memory"), str) or {"memory", "user_id"} <= item.keys()
        return self._mem0 if is_mem0 else None

    def _entity(self, item: Members, thread: str) -> Facts:
        kind = item.get("entityType")
        subject = f"{item['name']} ({kind})" if kind else item["name"]
        for observation in item["observations"] or [""]:
            for part in prose.cut(observation):
                yield {"text": f"{subject}: {part}" if part else subject}

    def _relation(self, item: Members, thread: str) -> Facts:
        yield {"text": f"{item['from']} {item['relationType'].replace('_', ' ')} {item['to']}"}

    def _mem0(self, item: Members, thread: str) -> Facts:
        if item.get("event") == "DELETE":
            self._skipped["deleted"] += 1
            return
        metadata = {f"metadata.{name}": v for name, v in (item.get("metadata") or {}).items()}
        # Another program may call its text "memory", and have a fact's other members too.
        stated = {name: item[name] for name in NewFact._fields if item.get(name) is not None}
        translated = {
            "text": item["memory"],
            "author": item.get("user_id") or item.get("agent_id"),
            "thread": item.get("run_id") or item.get("session_id"),
            "at": item.get("updated_at") or item.get("created_at"),
            "tags": item.get("categories"),
            "private": metadata.get("metadata.private"),
        }
        yield metadata | translated | stated

    def _message(self, item: Members, thread: str) -> Facts:
        if item["role"] in _UNSPOKEN_ROLES:
            self._skipped["system or tool"] += 1
            return
        others = dict(item)
        role, content, name = others.pop("role"), others.pop("content"), others.pop("name", None)
        times = [others.pop(each, None) for each in ("timestamp", "created_at", "create_time")]
        known = {"author": name or role, "thread": thread, "at": next(filter(None, times), None)}
        yield from _turn(_text_of(content), known | others)

    def _chatgpt(self, item: Members, thread: str) -> Facts:
        """Follows the branch that was last shown. The others were edited away or regenerated."""
        nodes, branch = dict(item["mapping"]), []
        thread = self._distinct(item.get("title") or thread)
        id = item.get("current_node") or next(reversed(nodes), None)
        while node := nodes.pop(id, None):
            branch.append(node.get("message"))
            id = node.get("parent")
        self._skipped["abandoned"] += sum(1 for node in nodes.values() if node.get("message"))
        at = item.get("create_time")
        for message in filter(None, reversed(branch)):
            role, at = message["author"]["role"], message.get("create_time") or at
            hidden = (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
            if hidden or role in _UNSPOKEN_ROLES or message.get("recipient") not in ("all", None):
                self._skipped["system or tool"] += 1
            else:
                text = _CITATION.sub("", _text_of(message["content"].get("parts")))
                yield from _turn(text, {"author": role, "thread": thread, "at": at})

    def _claude(self, item: Members, thread: str) -> Facts:
        thread = self._distinct(item.get("name") or thread)
        for message in item["chat_messages"]:
            known = {"author": message["sender"], "thread": thread, "at": message.get("created_at")}
            yield from _turn(_text_of(message.get("content")) or message.get("text") or "", known)

    def _distinct(self, title: str) -> str:
        title = title[: MAX_LABEL // 2]
        self._titles[title] += 1
        return title if self._titles[title] == 1 else f"{title} ({self._titles[title]})"

    def _slack(self, item: Members, thread: str) -> Facts:
        if _SLACK_NOTICE.match(item.get("subtype") or ""):
            self._skipped["system or tool"] += 1
            return
        channel, user = self._path.parent.name, item.get("user")
        author = _slack_name(item.get("user_profile") or {}) or self._slack_users.get(user)
        text = html.unescape(_SLACK_MARKUP.sub(self._slack_markup, item.get("text") or ""))
        known = {
            "author": author or item.get("username") or user,
            "thread": "/".join(filter(None, (channel, item.get("thread_ts")))),
            "at": float(item["ts"]),
            "private": channel in self._slack_private_channels or None,
        }
        yield from _turn(text, known)

    def _slack_markup(self, found: re.Match[str]) -> str:
        mark, target, label = found.groups()
        if not mark:
            return f"{label} ({target})" if label and label not in target else target
        name = self._slack_users.get(target) or label or target
        return ("#" if mark == "#" else "@") + name.lstrip("@")

    @cached_property
    def _slack_users(self) -> dict[str | None, str]:
        users = self._beside_channels("users.json")
        return {u.get("id"): _slack_name(u.get("profile") or {}) or _slack_name(u) for u in users}

    @cached_property
    def _slack_private_channels(self) -> set[str]:
        listed = (each for name in _SLACK_PRIVATE for each in self._beside_channels(name))
        return {each.get("name") or each["id"] for each in listed}

    def _beside_channels(self, name: str) -> list[Members]:
        path = self._path.parent.parent / name
        found = jsontext.parse_document(path.read_bytes(), str(path)) if path.is_file() else []
        return [each for each in found if isinstance(each, dict)]


def _slack_name(profile: Members) -> str:
    return str(profile.get("real_name") or profile.get("display_name") or profile.get("name") or "")


def _text_of(content: Any) -> str:
    """Returns the words of a message's content, which may be a list of parts of any kind."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text_of, content)))
    return _text_of(content.get("text")) if isinstance(content, dict) else str(content or "")


def _turn(text: str, members: Members) -> Facts:
    parts = [text]
    if len(text) > _LONGEST_MESSAGE:
        from soma_server.cli.memory.markdown import passages

        parts = list(prose.packed((f"{said}\n" for _, said in passages(text)), _LONGEST_MESSAGE))
    for part in parts:
        yield members | {"text": part}
