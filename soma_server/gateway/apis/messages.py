"""Anthropic's Messages."""

import re
from collections.abc import Mapping

from soma.refusal import quoted
from soma_server.gateway.apis.body import Json, as_object, as_objects, as_text, count, integer
from soma_server.gateway.apis.request import Report, Request, unseen_tool
from soma_server.prices import Cache, Rates, Usage

_MIN_THINKING_BUDGET = 1_024
_CLIENT_TOOLS = ("bash_", "text_editor_", "computer_", "browser_toolset_", "memory_", "wait_")


class MessagesRequest(Request):
    LIMITS = ("max_tokens",)
    LEAST_LIMIT = 0  # A request for no output warms the cache.
    COUNT_PATH = "messages/count_tokens"
    COUNT_MEMBERS = frozenset(
        {"model", "messages", "system", "tools", "tool_choice", "thinking", "output_config"}
        | {"output_format", "context_management"}
    )
    EVENTS = re.compile(rb'"(?:message_start|message_delta|error)"')

    _thinking_budget: int | None = None

    def read_options(self, headers: Mapping[str, str]) -> None:
        members, contents = self.members, self.contents
        contents.add(members.get("system"))
        self.tier = self.tier_named(members.get("speed"), self.tier)
        self.us_only = members.get("inference_geo") not in (None, "global")
        for name, value in headers.items():
            if "context-1m" in value and name.lower() == "anthropic-beta":
                self.context = 1_000_000
        self._thinking_budget = integer(as_object(members.get("thinking")), "budget_tokens", 0)
        if self._thinking_budget:
            self.floor = _MIN_THINKING_BUDGET + 1
        contents.add_reference(as_object(members.get("diagnostics")).get("previous_message_id"))
        if earlier := as_object(members.get("thread")).get("previous_message_id"):
            contents.add_reference(earlier, stored=True)
            contents.cache = Cache.LONG  # The stored turns may carry any cache marker.
        if as_object(members.get("resumption")).get("token"):
            self.unbounded = "a resumed turn has no known limit; send the conversation instead"
        for edit in as_objects(as_object(members.get("context_management")).get("edits")):
            kind = as_text(edit.get("type"))
            self.trimmed |= edit.get("keep") != "all"
            if not kind.startswith("clear_"):
                self.unbounded = f"the context edit {quoted(kind)} has no limit; leave it out"
        self.trimmed |= bool(members.get("compaction"))

    def read_built_in_tool(self, kind: str, tool: Json) -> None:
        if kind.startswith(_CLIENT_TOOLS):
            return
        if kind.startswith(("code_execution_", "advisor_")):
            raise unseen_tool(kind)
        if not kind.startswith(("web_search_", "web_fetch_")):
            super().read_built_in_tool(kind, tool)
        elif (uses := integer(tool, "max_uses")) is None:
            self.unbounded = f"the tool {quoted(kind)} needs a limit; set its max_uses"
        else:
            # The model runs again after each use, and `max_tokens` is not promised to span them.
            self.tool_uses += uses
            self.outputs += uses
            if self.contents.cache is Cache.NONE:
                self.contents.cache = Cache.SHORT  # The provider may cache the results.

    def changes(self, limit: int | None, rates: Rates | None, capped: bool) -> Json:
        changes = super().changes(limit, rates, capped)
        if limit is not None and self._thinking_budget and limit <= self._thinking_budget:
            # Anthropic refuses a limit that is not above the budget. Half is left for the answer.
            changes["thinking"] = {"budget_tokens": max(_MIN_THINKING_BUDGET, limit // 2)}
        return changes

    def read_reply(self, reply: Json, report: Report) -> None:
        report.id = as_text(reply.get("id"))
        report.failed |= reply.get("type") == "error"
        report.final = self._read_usage(reply, report)

    def read_event(self, event: Json, report: Report) -> bool:
        kind = event.get("type")
        if kind == "message_start":
            message = as_object(event.get("message"))
            report.id = as_text(message.get("id"))
            self._read_usage(message, report)
        elif kind == "message_delta":
            stopped = as_object(event.get("delta")).get("stop_reason") is not None
            report.final = self._read_usage(event, report) and stopped
        report.failed |= kind == "error"
        return False

    def _read_usage(self, holder: Json, report: Report) -> bool:
        """Says whether it counted the output. Counts are running totals; null means unchanged."""
        update = as_object(holder.get("usage"))
        usage = report.partial
        usage.update((name, value) for name, value in update.items() if value is not None)
        # A compaction is billed, but left out of the totals.
        iterations = as_objects(usage.get("iterations"))
        parts = [usage, *(part for part in iterations if part.get("type") == "compaction")]
        fresh = output = read = short = long = 0
        for part in parts:
            kinds = as_object(part.get("cache_creation"))
            writes = self.split_writes(
                count(part, "cache_creation_input_tokens"),
                count(kinds, "ephemeral_5m_input_tokens"),
                count(kinds, "ephemeral_1h_input_tokens"),
            )
            short, long = short + writes[0], long + writes[1]
            fresh += count(part, "input_tokens")
            output += count(part, "output_tokens")
            read += count(part, "cache_read_input_tokens")
        report.usage = Usage(
            input_tokens=fresh + read + short + long,
            output_tokens=output,
            cache_read_tokens=read,
            cache_write_tokens=short,
            long_cache_write_tokens=long,
            reasoning_tokens=count(
                as_object(usage.get("output_tokens_details")), "thinking_tokens"
            ),
            web_searches=count(as_object(usage.get("server_tool_use")), "web_search_requests"),
            tier=self.tier_named(usage.get("speed"), self.tier),
            us_only=usage["inference_geo"] == "us" if "inference_geo" in usage else self.us_only,
        )
        report.read_bill(usage)
        return update.get("output_tokens") is not None
