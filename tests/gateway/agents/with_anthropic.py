"""Holds a cached conversation with Claude, streamed and not, for ever."""

from anthropic import Anthropic

client = Anthropic()
rules = [{"type": "text", "text": "Be brief. " * 500, "cache_control": {"type": "ephemeral"}}]
said = [{"role": "user", "content": "Go on."}]
options = {"model": "claude-haiku-4-5", "max_tokens": 8000, "system": rules, "messages": said}
while True:
    client.messages.create(**options)
    with client.messages.stream(**options) as stream:
        said += [{"role": "assistant", "content": stream.get_final_text()}, said[0]]
