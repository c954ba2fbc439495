// Holds a conversation with Claude, streamed and not, for ever.
import Anthropic from "@anthropic-ai/sdk";

const client = new Anthropic();
const messages = [{ role: "user", content: "Go on." }];
const options = { model: "claude-haiku-4-5", max_tokens: 8000, messages };
for (;;) {
  await client.messages.create(options);
  const content = await client.messages.stream(options).finalText();
  messages.push({ role: "assistant", content }, messages[0]);
}
