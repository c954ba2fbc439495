"""OpenAI's Chat Completions, as OpenAI and the servers that follow it speak it."""

import re
from collections.abc import Mapping

from soma_server.gateway.apis.body import (
    Json,
    as_object,
    as_objects,
    as_text,
    count,
    encode,
    integer,
)
from soma_server.gateway.apis.request import Report, Request
from soma_server.prices import Rates, Usage

# OpenAI's reasoning models refuse `max_tokens`, and some other servers know nothing else.
_OPENAI_MODEL = re.compile(r"(ft:)?(chatgpt-|gpt-(?!oss)|o\d)")


class ChatRequest(Request):
    # The last is llama.cpp's.
    LIMITS = ("max_completion_tokens", "max_tokens", "n_predict")
    EVENTS = re.compile(rb'"(?:usage|error|audio)"\s*:\s*[{"]|"finish_reason"\s*:\s*"error')

    def read_options(self, headers: Mapping[str, str]) -> None:
        members = self.members
        self.read_openai_caching()
        self.outputs = max(integer(members, name) or 1 for name in ("n", "best_of"))
        if prediction := members.get("prediction"):
            # Predicted tokens that the model rejects are billed as output.
            self.extra_output = len(encode(prediction))
        if members.get("audio") or members.get("modalities") not in (None, ["text"]):
            self.contents.audio = True
        # OpenRouter wants the limit above a reasoning budget, and can shorten a prompt.
        thinking = integer(as_object(members.get("reasoning")), "max_tokens", 0) or 0
        self.floor = max(self.floor, thinking + 1)
        self.trimmed = bool(members.get("transforms") or members.get("truncate_prompt_tokens"))
        asked = as_object(members.get("stream_options")).get("include_usage") is True
        self._hides_usage = self.stream and not asked

    def changes(self, limit: int | None, rates: Rates | None, capped: bool) -> Json:
        changes: Json = {"stream_options": {"include_usage": True}} if self._hides_usage else {}
        seller = rates.seller if rates else None
        if limit is not None:
            given = {name: self.members[name] for name in self.LIMITS if self.members.get(name)}
            modern = seller in ("openai", "azure") or _OPENAI_MODEL.match(self.model)
            given = given or {"max_completion_tokens" if modern else "max_tokens": limit}
            changes |= {name: min(old, limit) for name, old in given.items()}
        if capped and seller == "deepseek" and not self.members.get("max_tokens"):
            # DeepSeek documents only `max_tokens`, so another member may limit nothing.
            changes |= {"max_tokens": tokens} if (tokens := limit or self.limit) else {}
        return changes

    def read_reply(self, reply: Json, report: Report) -> None:
        self._read(reply, report)
        report.final = True

    def read_event(self, event: Json, report: Report) -> bool:
        self._read(event, report)
        if not event.get("usage"):
            return False
        choices = as_objects(event.get("choices"))
        # Some servers put a running total in every chunk, and only the last is the bill.
        report.final = not choices or (self.outputs == 1 and bool(choices[0].get("finish_reason")))
        return self._hides_usage and not choices and not event.get("error")

    def _read(self, reply: Json, report: Report) -> None:
        report.failed |= bool(reply.get("error"))
        for choice in as_objects(reply.get("choices")):
            report.failed |= choice.get("finish_reason") == "error"
            audio = as_object(choice.get("message") or choice.get("delta")).get("audio")
            if audio and (id := as_text(as_object(audio).get("id"))):
                report.part_ids.add(id)
        usage = as_object(reply.get("usage"))
        if "prompt_tokens" not in usage or not usage.keys() & {"completion_tokens", "total_tokens"}:
            return
        read = as_object(usage.get("prompt_tokens_details"))
        written = as_object(usage.get("completion_tokens_details"))
        prompt = count(usage, "prompt_tokens")
        short, long = self.split_writes(count(read, "cache_write_tokens"), 0, 0)
        report.usage = Usage(
            input_tokens=prompt,
            # xAI and Google count reasoning in the total, but not in `completion_tokens`.
            output_tokens=max(
                count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt
            ),
            cache_read_tokens=count(read, "cached_tokens"),
            cache_write_tokens=short,
            long_cache_write_tokens=long,
            input_audio_tokens=count(read, "audio_tokens"),
            reasoning_tokens=count(written, "reasoning_tokens"),
            output_audio_tokens=count(written, "audio_tokens"),
            tier=self.tier_named(reply.get("service_tier"), self.tier),
        )
        report.read_bill(usage)
