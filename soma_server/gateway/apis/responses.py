"""OpenAI's Responses."""

import re
from collections.abc import Mapping

from soma.refusal import quoted
from soma_server.gateway.apis.body import Json, as_object, as_objects, as_text, count, integer
from soma_server.gateway.apis.request import Report, Request, unseen_tool
from soma_server.prices import Rates, Usage

# OpenAI documents this as the most context that a web search takes.
_SEARCH_TOKENS = 128_000
_CLIENT_TOOLS = ("local_shell", "apply_patch", "computer", "computer_use_preview")
_ENDS = ("response.completed", "response.incomplete", "response.failed")


class ResponsesRequest(Request):
    CONVERSATION = "input"
    LIMITS = ("max_output_tokens",)
    COUNT_PATH = "responses/input_tokens"
    COUNT_MEMBERS = frozenset(
        {"model", "input", "instructions", "previous_response_id", "reasoning", "text"}
        | {"tools", "tool_choice", "parallel_tool_calls", "personality"}
    )
    EVENTS = re.compile(
        rb'"(?:error|response\.(?:created|completed|incomplete|failed|output_item\.done))"'
    )

    _sets_tool_limit = False

    def read_options(self, headers: Mapping[str, str]) -> None:
        members, contents = self.members, self.contents
        self.read_openai_caching()
        contents.add(members.get("instructions"))
        contents.add_reference(members.get("previous_response_id"), stored=True)
        caching = as_object(members.get("prompt_cache_options"))
        contents.add_reference(caching.get("comparison_response_id"))
        contents.add_reference(as_object(members.get("background_options")).get("continuation_id"))
        if conversation := members.get("conversation"):
            contents.add_reference(as_object(conversation).get("id", conversation))
            # Other calls can add to a conversation at any time, as they can to a web page.
            contents.documents += 1
            contents.linked_documents += 1
        if prompt := members.get("prompt"):
            contents.add_reference(as_object(prompt).get("id", prompt))
            contents.add(list(as_object(as_object(prompt).get("variables")).values()))
            self.unbounded = "a stored prompt can bring tools of its own; send its text instead"
        reasoning = as_object(members.get("reasoning"))
        if reasoning.get("mode") not in (None, "standard") or reasoning.get("experimental"):
            self.unbounded = "this reasoning mode has no known limit; use the standard one"
        if members.get("context_management"):
            self.unbounded = "compaction within a call has no limit; leave out context_management"
        self.trimmed = members.get("truncation") == "auto"

    def read_built_in_tool(self, kind: str, tool: Json) -> None:
        local = as_object(tool.get("environment")).get("type") in (None, "local")
        if kind in ("code_interpreter", "image_generation") or (kind == "shell" and not local):
            raise unseen_tool(kind)
        if kind in (*_CLIENT_TOOLS, "shell"):
            return
        if kind in ("tool_search", "video_read") and tool.get("execution") == "client":
            return
        stores = tool.get("vector_store_ids")
        for id in (*(stores if isinstance(stores, list) else [stores]), tool.get("tunnel_id")):
            self.contents.add_reference(id)
        search = kind in ("web_search", "web_search_2025_08_26")
        if not search and kind not in ("file_search", "mcp", "tool_search"):
            super().read_built_in_tool(kind, tool)
            return
        uses = integer(self.members, "max_tool_calls")
        if uses is None and search and tool.get("external_web_access") is False:
            # Codex offers the model a cached search on every call, and has no way to limit it.
            uses, self._sets_tool_limit = 1, True
        if uses is None:
            self.unbounded = f"the tool {quoted(kind)} needs a limit; set max_tool_calls"
            return
        only_searches = search and (not self.tool_uses or self.tool_result_tokens is not None)
        self.tool_result_tokens = _SEARCH_TOKENS if only_searches else None
        self.tool_uses = uses

    def changes(self, limit: int | None, rates: Rates | None, capped: bool) -> Json:
        changes = super().changes(limit, rates, capped)
        if capped and self._sets_tool_limit:
            changes["max_tool_calls"] = self.tool_uses
        return changes

    def read_event(self, event: Json, report: Report) -> bool:
        kind, response = event.get("type"), as_object(event.get("response"))
        if kind in _ENDS:
            self.read_reply(response, report)
        report.failed |= kind in ("error", "response.failed") or bool(event.get("error"))
        report.id = as_text(response.get("id")) or report.id
        report.part_ids.add(as_text(as_object(event.get("item")).get("id")))
        return False

    def read_reply(self, reply: Json, report: Report) -> None:
        items = as_objects(reply.get("output"))
        report.id = as_text(reply.get("id"))
        report.part_ids.update(as_text(item.get("id")) for item in items)
        report.failed |= bool(reply.get("error"))
        report.final = reply.get("status") not in ("queued", "in_progress")
        usage = as_object(reply.get("usage"))
        if not usage.keys() >= {"input_tokens", "output_tokens"}:
            return
        read = as_object(usage.get("input_tokens_details"))
        writes = as_object(read.get("cache_write_tokens_details"))
        short, long = self.split_writes(
            count(read, "cache_write_tokens"),
            count(writes, "ttl_30m_tokens"),
            count(writes, "ttl_12h_tokens"),
        )
        report.usage = Usage(
            input_tokens=count(usage, "input_tokens"),
            output_tokens=count(usage, "output_tokens"),
            cache_read_tokens=count(read, "cached_tokens"),
            cache_write_tokens=short,
            long_cache_write_tokens=long,
            reasoning_tokens=count(
                as_object(usage.get("output_tokens_details")), "reasoning_tokens"
            ),
            web_searches=_web_searches(reply, items),
            file_searches=sum(item.get("type") == "file_search_call" for item in items),
            tier=self.tier_named(reply.get("service_tier"), self.tier),
        )
        report.read_bill(usage)


def _web_searches(reply: Json, items: list[Json]) -> int:
    """Opening a page or looking in one is part of a search, and has no fee of its own."""
    stated = as_object(as_object(reply.get("tool_usage")).get("web_search"))
    if "num_requests" in stated:
        return count(stated, "num_requests")
    return sum(
        item.get("type") == "web_search_call"
        and as_object(item.get("action")).get("type") in (None, "search")
        for item in items
    )
