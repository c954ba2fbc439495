// Calls over HTTP, each on a connection that stays open for the next.

import * as http from "node:http";
import * as https from "node:https";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { invalid, messageOf } from "../errors.js";
import { ROUTES } from "../gen/models.js";
import { RefusalSchema } from "../gen/soma/v1/hub_pb.js";
import { label } from "../limits.js";
import { encode } from "../wire/binary.js";
import { parse, stringify } from "../wire/json.js";
import { fromJson, toJson } from "../wire/mapping.js";
import { type Members, type Rpc, shapeOf } from "../wire/shapes.js";
import {
  type Address,
  type Call,
  closedError,
  FIRST_PAUSE_MS,
  type Link,
  LONGEST_PAUSE_MS,
  pause,
  refusalOf,
  repeated,
} from "./link.js";
import { HomeCheck } from "./listing.js";
import { GATEWAY_DOWN } from "./stream.js";

const MAX_HEADER = 16_384;

interface Request {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: Buffer;
}

/** One connection, held by an agent of its own so that a call knows which it gets. */
interface Connection {
  agent: http.Agent;
  host: string;
  /** The socket on which the home's hub answered a challenge, if one was due. */
  proved?: Socket;
  last?: Socket;
}

export class HttpLink implements Link {
  readonly #address: Address;
  readonly #homeCheck: HomeCheck;
  readonly #idle: Connection[] = [];
  readonly #open = new Set<Connection>();
  #closed = false;

  constructor(address: Address) {
    this.#address = address;
    this.#homeCheck = new HomeCheck(address);
  }

  async call(call: Call): Promise<Members> {
    encode(call.rpc.request, call.request); // Both links refuse the same mistakes, in the same words.
    let request = requestOf(call.rpc, call.request, call.token);
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      if (this.#closed) throw closedError();
      const reply = await this.#exchange(request, call).catch((error: Error) => error);
      call.signal?.throwIfAborted();
      if (!(reply instanceof Error)) {
        const response = responseOf(call.rpc, ...reply);
        if (response) return response;
      }
      const cause = this.#causeOf(reply);
      if (performance.now() + pauseMs >= call.deadline) throw this.#address.unreachable(cause);
      await pause(pauseMs, call.signal);
      request = requestOf(call.rpc, repeated(call), call.token);
    }
  }

  close(): void {
    this.#closed = true;
    for (const connection of this.#open) this.#discard(connection);
  }

  /** Says why a try failed, or throws if another would fail too. */
  #causeOf(reply: NodeJS.ErrnoException | [number, string]): string {
    if (!(reply instanceof Error)) {
      const cause = `what answered with status ${reply[0]} is not a Soma hub`;
      if (!GATEWAY_DOWN.has(reply[0])) throw this.#address.unreachable(cause, true);
      return cause;
    }
    if (reply.code?.startsWith("HPE_INVALID_CONSTANT")) {
      const cause = "that port does not speak HTTP; give a gRPC port as HOST:PORT";
      throw this.#address.unreachable(cause, true);
    }
    const untrusted = this.#address.untrusted(reply);
    if (untrusted) throw untrusted;
    return messageOf(reply);
  }

  async #exchange(request: Request, call: Call): Promise<[number, string]> {
    let connection = this.#idle.pop();
    for (; connection?.proved?.destroyed; connection = this.#idle.pop()) this.#discard(connection);
    const challenge = connection ? undefined : this.#homeCheck.challenge();
    if (!connection) {
      const { secure, ca, host } = this.#address;
      const agent = new (secure ? https : http).Agent({ keepAlive: true, maxSockets: 1, ca });
      connection = { agent, host: challenge?.host ?? host };
      this.#open.add(connection);
    }
    try {
      if (challenge) {
        const asking = { method: "GET", path: "/livez", headers: challenge.ask() };
        const reply = await this.#send(connection, asking, call);
        challenge.check(reply.headers);
        connection.proved = reply.socket;
        await text(reply);
      }
      const path = this.#address.path + request.path;
      const reply = await this.#send(connection, { ...request, path }, call);
      const body = await text(reply);
      // A connection that has not been proved is replaced when it closes, so that it can be.
      connection.proved ??= connection.last;
      this.#idle.push(connection);
      return [reply.statusCode ?? 0, body];
    } catch (error) {
      this.#discard(connection);
      throw error;
    }
  }

  #send(connection: Connection, { body, ...request }: Request, call: Call) {
    const { agent, host, proved } = connection;
    const { secure, port } = this.#address;
    const timeout = Math.max(FIRST_PAUSE_MS, call.deadline - performance.now());
    const options = { ...request, agent, host, port, timeout, signal: call.signal };
    return new Promise<http.IncomingMessage>((resolve, reject) => {
      const sent = (secure ? https : http).request(options, resolve).on("error", reject);
      sent.on("timeout", () => sent.destroy(new Error("it did not reply")));
      // Nothing is written until the socket is known to be the one that was proved.
      sent.on("socket", (socket) => {
        connection.last = socket;
        if (proved && socket !== proved) sent.destroy(new Error("the hub closed the connection"));
        else sent.end(body);
      });
    });
  }

  #discard(connection: Connection): void {
    this.#open.delete(connection);
    connection.agent.destroy();
  }
}

function requestOf(rpc: Rpc, members: Members, token: string): Request {
  const [method, route, bodyMember] = ROUTES[rpc.name];
  const json = toJson(rpc.request, members, true);
  const headers: Request["headers"] = { "content-type": "application/json" };
  if (token) headers.authorization = `Bearer ${token}`;
  for (const { jsonName, kind, rules } of shapeOf(rpc.request).byName.values()) {
    const value = json[jsonName];
    if (!rules.header || !value) continue;
    // Node writes a header as Latin-1, and the hub reads it as UTF-8.
    headers[rules.header] =
      kind === "json"
        ? Buffer.from(stringify(value, jsonName)).toString("base64")
        : Buffer.from(label(jsonName, value as string, MAX_HEADER)).toString("latin1");
    if (bodyMember !== "*") delete json[jsonName];
  }
  const path = route.replace(/{(\w+)}/g, (_, name) => {
    const value = json[name];
    if (!value) throw invalid("required", `${name} is required`);
    delete json[name];
    return encodeURIComponent(String(value));
  });
  if (bodyMember) {
    const body = stringify(bodyMember === "*" ? json : json[bodyMember], "the request");
    return { method, path, headers, body: Buffer.from(body) };
  }
  const query = Object.entries(json).filter(([, value]) => value !== "");
  return { method, path: `${path}?${new URLSearchParams(query as [string, string][])}`, headers };
}

/** Returns nothing if the reply did not come from a hub, and throws its refusal if it is one. */
function responseOf(rpc: Rpc, status: number, body: string): Members | undefined {
  let json: Members;
  try {
    json = parse(body) as Members;
  } catch {
    return undefined;
  }
  if (typeof json?.ok !== "boolean") return undefined;
  if (status === 200) return fromJson(rpc.response, json);
  if (json.code && json.reason) throw refusalOf(fromJson(RefusalSchema, json));
  return undefined;
}
