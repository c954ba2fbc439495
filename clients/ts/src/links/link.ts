// What the client needs of a connection, and what both kinds of connection share.

import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { invalid, Refusal, Unreachable } from "../errors.js";
import type { Members, Rpc } from "../wire/shapes.js";

export const FIRST_PAUSE_MS = 20;
export const LONGEST_PAUSE_MS = 500;

export interface Call {
  rpc: Rpc;
  request: Members;
  token: string;
  /** When the wait that it asks of the hub ends, and when it gives up, by `performance.now`. */
  waitUntil: number;
  deadline: number;
  signal: AbortSignal | undefined;
}

export interface Link {
  /** Makes a call, and repeats it after a lost connection until its deadline. */
  call(call: Call): Promise<Members>;
  close(): void;
}

/** The request for another try, which waits only for the time that remains. */
export function repeated({ request, waitUntil }: Call): Members {
  if (!request.waitS) return request;
  return { ...request, waitS: Math.max(0, waitUntil - performance.now()) / 1000 };
}

/** Rejects with the signal's own reason, as every call does. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

export function closedError(): Error {
  return new Error("the client is closed");
}

/** A hub's address: `HOST:PORT` or `grpc(s)://HOST:PORT` for gRPC, or an `http(s)://` URL. */
export class Address {
  readonly http: boolean;
  readonly secure: boolean;
  readonly host: string;
  readonly port: number;
  readonly path: string;
  /** Whether the socket that a hub on this machine offers may stand in for gRPC. */
  readonly mayLeaveGrpc: boolean;
  /** The authorities to trust, in place of the usual ones. */
  readonly ca: Buffer | undefined;
  readonly #shown: string;

  constructor(given?: string, caPath?: string) {
    const text = (given || process.env.SOMA_URL || "127.0.0.1:8766").trim();
    const whole = text.includes("://") ? text : `grpc://${text}`;
    const url = URL.canParse(whole) ? new URL(whole) : undefined;
    if (text.includes("@")) {
      throw invalid("address", "a hub takes no password in its address, but a token or a key");
    }
    if (!url?.hostname || !(url.port ? /^(http|grpc)s?:$/ : /^https?:$/).test(url.protocol)) {
      const wanted = "neither HOST:PORT for gRPC nor an http(s):// URL";
      throw invalid("address", `${JSON.stringify(text.split("?")[0])} is ${wanted}`);
    }
    this.http = url.protocol.startsWith("http");
    this.secure = url.protocol.endsWith("s:");
    this.host = url.hostname.replace(/^\[|\]$/g, "").toLowerCase();
    this.port = Number(url.port || (this.secure ? 443 : 80));
    this.path = url.pathname.replace(/\/+$/, "");
    this.mayLeaveGrpc = whole !== text && /^(localhost|::1|127(\.\d+){3})$/.test(this.host);
    const ca = caPath || process.env.SOMA_CA;
    this.ca = this.secure && ca ? readFileSync(ca) : undefined;
    this.#shown = `${url.protocol}//${url.host}`;
  }

  unreachable(cause: string, lasting = false): Unreachable {
    return new Unreachable(`no answer from the hub at ${this.#shown}: ${cause}`, lasting);
  }

  /** The error to give up with, if a connection failed because its certificate is not trusted. */
  untrusted(error: unknown): Unreachable | undefined {
    const { code = "", message, cause } = error as NodeJS.ErrnoException;
    if (!/CERT|UNABLE_TO_VERIFY/.test(code)) return cause ? this.untrusted(cause) : undefined;
    return this.unreachable(`${message}; name its authority in SOMA_CA`, true);
  }
}

export function refusalOf(members: Members): Refusal {
  const { code, rule, reason, retryAfterS, challenge } = members as Omit<Refusal, "message"> & {
    reason: string;
  };
  return new Refusal(code, rule, reason, retryAfterS, challenge);
}
