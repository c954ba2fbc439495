"""The stand-in provider's replies in each API's own shape, whole and as streams."""

import json
from dataclasses import dataclass

from tests.support.provider_billing import Tokens

CREATED = 1_800_000_000


@dataclass
class Answer:
    """What the model says: `words`, or else a call of `tool` with `arguments`."""

    number: int
    request: dict
    tokens: Tokens
    words: list[str]
    tool: str | None
    arguments: dict
    truncated: bool

    @property
    def text(self):
        return "".join(self.words)


def event(data, named=True):
    name = f"event: {data['type']}\n" if named else ""
    return f"{name}data: {json.dumps(data, ensure_ascii=False, separators=(',', ':'))}\n\n".encode()


def error(path, message, kind="api_error"):
    if path.startswith("messages"):
        return {"type": "error", "error": {"type": kind, "message": message}}
    return {"error": {"message": message, "type": kind, "param": None, "code": None}}


def error_event(path, message):
    if path == "responses":
        members = {"code": "server_error", "message": message, "param": None}
        return event({"type": "error", "sequence_number": 0, **members})
    return event(error(path, message), named=path == "messages")


def _tier(answer):
    return "priority" if answer.tokens.fast else "default"


def chat(answer):
    tokens = answer.tokens
    message = {"role": "assistant", "content": None if answer.tool else answer.text}
    finish = "length" if answer.truncated else "stop"
    if answer.tool:
        function = {"name": answer.tool, "arguments": json.dumps(answer.arguments)}
        call = {"id": f"call_{answer.number}", "type": "function", "function": function}
        message["tool_calls"], finish = [call], "tool_calls"
    return {
        "id": f"chatcmpl-{answer.number}",
        "object": "chat.completion",
        "created": CREATED,
        "model": answer.request["model"],
        "service_tier": _tier(answer),
        "choices": [
            {"index": index, "message": message, "finish_reason": finish, "logprobs": None}
            for index in range(answer.request.get("n") or 1)
        ],
        "usage": {
            "prompt_tokens": tokens.input,
            "completion_tokens": tokens.output,
            "total_tokens": tokens.input + tokens.output,
            "prompt_tokens_details": {
                "cached_tokens": tokens.cached,
                "cache_write_tokens": tokens.written + tokens.written_long,
            },
            "completion_tokens_details": {"reasoning_tokens": tokens.reasoning},
        },
    }


def chat_events(answer):
    whole = chat(answer) | {"object": "chat.completion.chunk"}
    usage, choices = whole.pop("usage"), whole.pop("choices")
    asked = (answer.request.get("stream_options") or {}).get("include_usage")
    if asked:
        whole["usage"] = None
    for choice in choices:
        calls = [{"index": 0, **call} for call in choice["message"].get("tool_calls", [])]
        deltas = [{"tool_calls": calls}] if calls else [{"content": w} for w in answer.words]
        for delta in [{"role": "assistant", "content": ""}, *deltas, {}]:
            finish = None if delta else choice["finish_reason"]
            part = {"index": choice["index"], "delta": delta, "finish_reason": finish}
            yield event(whole | {"choices": [part]}, named=False)
    if asked:
        yield event(whole | {"choices": [], "usage": usage}, named=False)
    yield b"data: [DONE]\n\n"


def response(answer):
    tokens, number = answer.tokens, answer.number
    output = [
        {"type": "web_search_call", "id": f"ws_{number}_{index}", "status": "completed"}
        | {"action": {"type": "search", "query": "news"}}
        for index in range(tokens.searches)
    ]
    if tokens.reasoning:
        output.append({"type": "reasoning", "id": f"rs_{number}", "summary": []})
        if "reasoning.encrypted_content" in (answer.request.get("include") or []):
            output[-1]["encrypted_content"] = "e" * 4 * tokens.reasoning
    if answer.tool:
        item = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}"}
        item |= {"name": answer.tool, "arguments": json.dumps(answer.arguments)}
    else:
        text = {"type": "output_text", "text": answer.text, "annotations": []}
        item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": [text]}
    return {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": CREATED,
        "model": answer.request["model"],
        "status": "incomplete" if answer.truncated else "completed",
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if answer.truncated else None,
        "output": [*output, item | {"status": "completed"}],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "service_tier": _tier(answer),
        "usage": {
            "input_tokens": tokens.input,
            "output_tokens": tokens.output,
            "total_tokens": tokens.input + tokens.output,
            "input_tokens_details": {
                "cached_tokens": tokens.cached,
                "cache_write_tokens": tokens.written + tokens.written_long,
                "cache_write_tokens_details": {
                    "ttl_30m_tokens": tokens.written,
                    "ttl_12h_tokens": tokens.written_long,
                },
            },
            "output_tokens_details": {"reasoning_tokens": tokens.reasoning},
        },
    }


def response_events(answer):
    for number, (kind, members) in enumerate(_response_steps(answer)):
        yield event({"type": f"response.{kind}", "sequence_number": number, **members})


def _response_steps(answer):
    whole = response(answer)
    yield "created", {"response": whole | {"status": "in_progress", "output": [], "usage": None}}
    for index, item in enumerate(whole["output"]):
        empty = {"message": {"content": []}, "function_call": {"arguments": ""}}
        opened = item | empty.get(item["type"], {})
        yield "output_item.added", {"output_index": index, "item": opened}
        at = {"output_index": index, "item_id": item["id"]}
        if item["type"] == "function_call":
            yield "function_call_arguments.delta", at | {"delta": item["arguments"]}
            call = {"name": item["name"], "arguments": item["arguments"]}
            yield "function_call_arguments.done", at | call
        elif item["type"] == "message":
            at, [part] = at | {"content_index": 0}, item["content"]
            yield "content_part.added", at | {"part": part | {"text": ""}}
            for word in answer.words:
                yield "output_text.delta", at | {"delta": word, "logprobs": []}
            yield "output_text.done", at | {"text": answer.text, "logprobs": []}
            yield "content_part.done", at | {"part": part}
        yield "output_item.done", {"output_index": index, "item": item}
    yield whole["status"], {"response": whole}


def message(answer):
    tokens = answer.tokens
    block = {"type": "text", "text": answer.text}
    stop = "max_tokens" if answer.truncated else "end_turn"
    if answer.tool:
        block = {"type": "tool_use", "id": f"toolu_{answer.number}", "name": answer.tool}
        block["input"], stop = answer.arguments, "tool_use"
    thought = {"type": "thinking", "thinking": "", "signature": "s" * 4 * tokens.reasoning}
    return {
        "id": f"msg_{answer.number}",
        "type": "message",
        "role": "assistant",
        "model": answer.request["model"],
        "content": [thought, block] if tokens.reasoning else [block],
        "stop_reason": stop,
        "stop_sequence": None,
        "usage": {
            "input_tokens": tokens.fresh,
            "cache_read_input_tokens": tokens.cached,
            "cache_creation_input_tokens": tokens.written + tokens.written_long,
            "cache_creation": {
                "ephemeral_5m_input_tokens": tokens.written,
                "ephemeral_1h_input_tokens": tokens.written_long,
            },
            "output_tokens": tokens.output,
            "output_tokens_details": {"thinking_tokens": tokens.reasoning},
            "server_tool_use": {"web_search_requests": tokens.searches, "web_fetch_requests": 0},
            "service_tier": "standard",
            "speed": "fast" if tokens.fast else "standard",
            "inference_geo": "us" if tokens.us_only else "global",
        },
    }


def message_events(answer):
    whole = message(answer)
    usage = whole["usage"]
    late = ["output_tokens", "output_tokens_details", "server_tool_use"]
    early = {name: value for name, value in usage.items() if name not in late}
    if answer.tokens.searches:  # Their results are not read until later.
        early["input_tokens"] = 1
        late.append("input_tokens")
    opened = whole | {"content": [], "stop_reason": None, "usage": early | {"output_tokens": 1}}
    yield event({"type": "message_start", "message": opened})
    for index, block in enumerate(whole["content"]):
        if block["type"] == "thinking":
            empty = {"signature": ""}
            deltas = [{"type": "signature_delta", "signature": block["signature"]}]
        elif block["type"] == "tool_use":
            empty = {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        else:
            empty = {"text": ""}
            deltas = [{"type": "text_delta", "text": word} for word in answer.words]
        yield event({"type": "content_block_start", "index": index, "content_block": block | empty})
        for delta in deltas:
            yield event({"type": "content_block_delta", "index": index, "delta": delta})
        yield event({"type": "content_block_stop", "index": index})
    stop = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
    yield event({"type": "message_delta", "delta": stop, "usage": {n: usage[n] for n in late}})
    yield event({"type": "message_stop"})


def embeddings(answer):
    texts = answer.request["input"]
    many = isinstance(texts, list) and not isinstance(texts[0], int)
    return {
        "object": "list",
        "model": answer.request["model"],
        "data": [
            {"object": "embedding", "index": index, "embedding": [0.6, 0.8]}
            for index in range(len(texts) if many else 1)
        ],
        "usage": {"prompt_tokens": answer.tokens.input, "total_tokens": answer.tokens.input},
    }


def model_entry(name):
    """Both APIs list models at one path, so this has the members of both."""
    openai = {"id": name, "object": "model", "created": CREATED, "owned_by": "stand-in"}
    anthropic = {"type": "model", "display_name": name, "lifecycle": "active"}
    return openai | anthropic | {"created_at": "2027-01-01T00:00:00Z"}


WHOLE = {
    "chat/completions": chat,
    "responses": response,
    "messages": message,
    "embeddings": embeddings,
}
EVENTS = {"chat/completions": chat_events, "responses": response_events, "messages": message_events}
