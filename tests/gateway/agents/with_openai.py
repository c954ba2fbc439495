"""Calls each of OpenAI's APIs, streamed and not, for ever."""

from openai import OpenAI

client = OpenAI()
said = [{"role": "user", "content": "Go on."}]
while True:
    client.chat.completions.create(model="gpt-4o", messages=said)
    list(client.chat.completions.create(model="gpt-4o", messages=said, stream=True))
    earlier = client.responses.create(model="gpt-5", input="Go on.")
    with client.responses.stream(
        model="gpt-5", input="More.", previous_response_id=earlier.id
    ) as s:
        s.get_final_response()
    client.embeddings.create(model="text-embedding-3-small", input="Go on.")
