// What a client and its copies share: the link, and who the client has proved to be.

import { ignoreRefusal, isRefusal, Refusal, Unreachable } from "./errors.js";
import type { CreateNonceResponse } from "./gen/models.js";
import type { Key } from "./keys.js";
import { fold, label, MAX_WAIT_S, within } from "./limits.js";
import { BatchLink } from "./links/batch.js";
import { HttpLink } from "./links/http.js";
import { Address, type Call, type Link, LONGEST_PAUSE_MS, pause, repeated } from "./links/link.js";
import { canonicalJson } from "./wire/json.js";
import { type Members, RPCS, type Rpc } from "./wire/shapes.js";

export interface ConnectOptions {
  /** `HOST:PORT` for gRPC, or an HTTP URL. Default: `SOMA_URL`, else 127.0.0.1:8766. */
  url?: string | undefined;
  /** Who the client acts as by default. */
  agent?: string | undefined;
  /** With the agent's key, the client proves who it is, and signs what it sends and completes. */
  key?: Key | undefined;
  /** A bearer token. Default: `SOMA_TOKEN`. */
  token?: string | undefined;
  /** The client proves its key only to the hub that has this public key. */
  hubKey?: string | undefined;
  /** A PEM file of the authorities to trust for TLS. Default: `SOMA_CA`. */
  ca?: string | undefined;
  /** For how long a call reconnects and repeats before it throws `Unreachable`. Default: 30. */
  timeoutS?: number | undefined;
}

export const CONNECT_OPTIONS = ["url", "agent", "key", "token", "hubKey", "ca", "timeoutS"];

/** The extra time allowed for each fact, which a hub with an embedding model may need. */
const EMBEDDING_MS = 100;

export class Session {
  readonly address: Address;
  readonly agent: string | undefined;
  key: Key | undefined;
  /** The folded name of the agent whose key has been proved. */
  proved = "";
  /** Whether the key is still to be proved before the first call. */
  proofDue: boolean;
  readonly #link: Link;
  readonly #hubKey: string | undefined;
  readonly #timeoutMs: number;
  #token: string;
  #signingIn: Promise<boolean> | undefined;

  constructor({ url, agent, key, token, hubKey, ca, timeoutS = 30 }: ConnectOptions) {
    this.address = new Address(url, ca);
    this.agent = agent;
    this.key = key;
    this.proofDue = !!(agent && key);
    this.#hubKey = hubKey;
    this.#timeoutMs = 1000 * within("timeoutS", timeoutS, 0.001, 86_400);
    this.#token = (token ?? process.env.SOMA_TOKEN ?? "").trim();
    if (/[^ -~]/.test(this.#token)) throw new Refusal("invalid", "token", "it is not plain ASCII");
    this.#link = this.address.http ? new HttpLink(this.address) : new BatchLink(this.address);
  }

  close(): void {
    this.#link.close();
  }

  /** Makes a call as the agent, and proves its key again if its token has lapsed. */
  async call(rpc: Rpc, request: Members, signal?: AbortSignal): Promise<Members> {
    if (this.proofDue) await this.signIn(this.agent);
    const token = this.#token;
    try {
      return await this.#plain(rpc, request, signal);
    } catch (error) {
      if (!isRefusal(error, "unauthenticated")) throw error;
      const named = request.agent ?? (request.envelope as Members | undefined)?.sender;
      const actor = this.agent || this.proved || (named as string | undefined);
      if (token === this.#token && !(await this.signIn(actor))) throw error;
      return this.#plain(rpc, request, signal);
    }
  }

  /** Makes a call with the current token, and waits out a hub that is stopping or overloaded. */
  async #plain(rpc: Rpc, request: Members, signal?: AbortSignal): Promise<Members> {
    const waitS = request.waitS ? within("waitS", request.waitS as number, 0, MAX_WAIT_S) : 0;
    const waitUntil = performance.now() + 1000 * waitS;
    const facts = (request.facts as unknown[] | undefined)?.length ?? 0;
    const deadline = waitUntil + this.#timeoutMs + EMBEDDING_MS * facts;
    const call: Call = { rpc, request, token: this.#token, waitUntil, deadline, signal };
    for (;;) {
      try {
        return await this.#link.call(call);
      } catch (error) {
        if (!isRefusal(error) || !["overload", "shutdown"].includes(error.rule)) throw error;
        const pauseMs = 1000 * (error.retryAfterS ?? 0) || LONGEST_PAUSE_MS;
        if (performance.now() + 2 * pauseMs >= deadline) throw error;
        await pause(pauseMs, signal);
        call.request = repeated(call);
      }
    }
  }

  /** Proves the key and keeps its token. Calls that come meanwhile share the one proof. */
  signIn(agent: string | undefined, key = this.key): Promise<boolean> {
    if (!agent || !key) return Promise.resolve(false);
    this.#signingIn ??= this.#signIn(agent, key).finally(() => {
      this.#signingIn = undefined;
    });
    return this.#signingIn;
  }

  async #signIn(agent: string, key: Key): Promise<boolean> {
    const granted = await this.prove("token", agent, key).catch((error) => {
      // After these refusals, the hub has not checked the key, or is not the one that was meant.
      if (isRefusal(error, "unavailable", "rate_limited") || error instanceof WrongHub) throw error;
      return ignoreRefusal(error);
    });
    this.proofDue = false;
    if (granted) this.adopt(agent, key, granted.token as string);
    return !!granted;
  }

  adopt(agent: string, key: Key, token: string): void {
    [this.key, this.proved, this.proofDue, this.#token] = [key, fold(agent), false, token];
  }

  /** Makes a call that carries a proof of `key`. */
  async prove(purpose: "register" | "token", agent: string, key: Key, more: Members = {}) {
    const rpc = purpose === "token" ? RPCS.createToken : RPCS.register;
    const name = fold(label("agent", agent));
    const once = async () => {
      const asked = await this.#plain(RPCS.createNonce, {});
      const { nonce, hubKey } = asked as unknown as CreateNonceResponse;
      if (this.#hubKey !== undefined && this.#hubKey !== hubKey) {
        throw new WrongHub(
          "forbidden",
          "proof",
          `the hub's key is ${hubKey}, not the expected one`,
        );
      }
      const proof = canonicalJson({
        purpose: `soma/1 ${purpose}`,
        hub: hubKey,
        agent: name,
        nonce,
      });
      return this.#plain(rpc, { ...more, agent, nonce, signature: key.sign(proof) });
    };
    // A call that was repeated after a lost reply finds its nonce used.
    return once().catch((error) => {
      if (isRefusal(error) && error.rule === "nonce") return once();
      throw error;
    });
  }
}

class WrongHub extends Refusal {}

export type Logger = Pick<Console, "info" | "warn" | "error">;

/** Repeats a call until the hub answers it, or refuses it for a reason that will last. */
export async function outlasting<T>(
  call: () => Promise<T>,
  log: Logger | undefined,
  signal?: AbortSignal,
): Promise<T> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      signal?.throwIfAborted();
      if (!isOutage(error)) throw error;
      log?.warn(`${error.message}; still trying`);
      // After `Unreachable`, the link paces its own tries, and a lease may be running out.
      await pause(isRefusal(error) ? 1000 * (error.retryAfterS || 1) : 0, signal);
    }
  }
}

function isOutage(error: unknown): error is Refusal | Unreachable {
  if (error instanceof Unreachable) return !error.lasting;
  return isRefusal(error, "unavailable", "rate_limited", "internal");
}
