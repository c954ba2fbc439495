// One batch stream to a hub: over gRPC, or over the socket that a hub on this machine offers.

import { once } from "node:events";
import * as http2 from "node:http2";
import * as net from "node:net";
import { unescape as unescapeQuery } from "node:querystring";
import type { Duplex } from "node:stream";
import type { Address } from "./link.js";
import type { Challenge } from "./listing.js";

// The gRPC statuses after which a new stream may work: cancelled, internal and unavailable.
const TRANSIENT = new Set(["0", "1", "13", "14"]);
// What a gateway answers while the hub behind it restarts.
export const GATEWAY_DOWN = new Set([502, 503, 504]);
const WINDOW_BYTES = 16 << 20;

/** The hub, or whatever answered, ended a stream for a reason that will last. */
export class Rejected extends Error {}

export class Stream {
  constructor(
    private readonly pipe: Duplex,
    /** The bytes before each message. The last four are its length. */
    private readonly prefix: number,
    readonly maxBody: number,
  ) {}

  write(message: Uint8Array): void {
    const frame = Buffer.allocUnsafe(this.prefix + message.length);
    frame[0] = 0; // In gRPC, this says that the message is not compressed.
    frame.writeUInt32BE(message.length, this.prefix - 4);
    frame.set(message, this.prefix);
    this.pipe.write(frame);
  }

  /** Hands on each message that arrives, and rejects with the reason when the stream ends. */
  read(receive: (message: Buffer) => void): Promise<never> {
    const { pipe, prefix } = this;
    let chunks: Buffer[] = [];
    let size = 0;
    let needed = prefix;
    const take = (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size < needed) return;
      let rest = chunks.length > 1 ? Buffer.concat(chunks) : chunk;
      for (;;) {
        needed = prefix + (rest.length < prefix ? 0 : rest.readUInt32BE(prefix - 4));
        if (rest.length < needed) break;
        receive(rest.subarray(prefix, needed));
        rest = rest.subarray(needed);
      }
      [chunks, size] = [rest.length ? [rest] : [], rest.length];
    };
    return new Promise((_, reject) => {
      const ended = () => reject(new Error("the hub closed the connection"));
      let trailers: http2.IncomingHttpHeaders = {};
      if (pipe.destroyed) ended();
      pipe.on("trailers", (headers) => {
        trailers = headers;
      });
      pipe.on("end", () => (trailers["grpc-status"] ? reject(failureIn(trailers)) : ended()));
      pipe.on("error", reject).on("close", ended);
      pipe.on("data", (chunk: Buffer) => {
        try {
          take(chunk);
        } catch (error) {
          reject(new Rejected(`its reply could not be read: ${error}`));
        }
      });
    });
  }
}

/** Opens a stream, which lasts until `signal` is aborted. It does not keep the process alive. */
export async function openStream(
  address: Address,
  challenge: Challenge | undefined,
  signal: AbortSignal,
): Promise<Stream> {
  const host = challenge?.host ?? address.host;
  const origin = `http${address.secure ? "s" : ""}://${host.includes(":") ? `[${host}]` : host}`;
  const settings = { initialWindowSize: WINDOW_BYTES };
  const session = http2.connect(`${origin}:${address.port}`, { ca: address.ca, settings });
  session.on("error", () => {}); // Each of its streams gets the error too.
  session.once("connect", () => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES));
  session.unref();
  signal.addEventListener("abort", () => session.destroy());

  const [call, headers] = await openCall(session, address, challenge);
  const maxBody = Number(headers["soma-max-body"] ?? Infinity);
  const name = String(headers["soma-socket"]);
  if (address.mayLeaveGrpc && process.platform === "linux" && /^soma-[0-9a-f]{32}$/.test(name)) {
    const socket = net.connect({ path: `\0${name}`, signal }).unref();
    socket.on("error", () => {});
    // A hub behind a tunnel or in a container offers a socket that cannot be reached.
    if (await once(socket, "connect").catch(() => undefined)) {
      // If the hub still answers, it has held the socket's name all along.
      if (challenge) await openCall(session, address, challenge);
      session.destroy();
      return new Stream(socket, 4, maxBody);
    }
  }
  return new Stream(call, 5, maxBody);
}

async function openCall(
  session: http2.ClientHttp2Session,
  address: Address,
  challenge: Challenge | undefined,
): Promise<[http2.ClientHttp2Stream, http2.IncomingHttpHeaders]> {
  const call = session.request({
    ":method": "POST",
    ":path": "/soma.v1.HubService/Batch",
    "content-type": "application/grpc",
    te: "trailers",
    "soma-host": address.host,
    ...challenge?.ask(),
  });
  const headers = await new Promise<http2.IncomingHttpHeaders>((resolve, reject) => {
    call.on("response", resolve).on("error", reject);
    call.on("close", () => reject(new Error("the connection closed")));
  });
  challenge?.check(headers);
  if (headers["grpc-status"]) throw failureIn(headers);
  const status = Number(headers[":status"]);
  if (!headers["content-type"]?.startsWith("application/grpc")) {
    const cause = `what answered with status ${status} is not a Soma hub`;
    throw GATEWAY_DOWN.has(status) ? new Error(cause) : new Rejected(cause);
  }
  return [call, headers];
}

function failureIn(headers: http2.IncomingHttpHeaders): Error {
  const status = String(headers["grpc-status"]);
  const reason = unescapeQuery(String(headers["grpc-message"] ?? `gRPC status ${status}`));
  return TRANSIENT.has(status) ? new Error(reason) : new Rejected(reason);
}
