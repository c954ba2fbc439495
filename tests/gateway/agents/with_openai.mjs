// Calls each of OpenAI's APIs at once, streamed and not, for ever.
import OpenAI from "openai";

const client = new OpenAI();
const chat = { model: "gpt-4o", messages: [{ role: "user", content: "Go on." }] };
const response = { model: "gpt-5", input: "Go on." };
for (;;) {
  const calls = [
    client.chat.completions.create(chat),
    client.chat.completions.stream(chat).finalChatCompletion(),
    client.responses.create(response),
    client.responses.stream(response).finalResponse(),
  ];
  // To exit at the first refusal would cut the other calls, whose cost could then only be estimated.
  await Promise.allSettled(calls);
  await Promise.all(calls);
}
