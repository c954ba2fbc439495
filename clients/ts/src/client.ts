// The client: a method for every operation, and a few that are made of several.

import { createHash } from "node:crypto";
import { invalid, isRefusal, Refusal } from "./errors.js";
import type * as m from "./gen/models.js";
import { type Key, newEnvelopeId, randomHex, sha256 } from "./keys.js";
import { fold, MAX_ARTIFACT, MAX_PAGE, onlyOptions, POLL_S } from "./limits.js";
import {
  CONNECT_OPTIONS,
  type ConnectOptions,
  type Logger,
  outlasting,
  Session,
} from "./session.js";
import { receiptFor, sign } from "./signing.js";
import { type Members, RPCS, type Rpc, shapeOf } from "./wire/shapes.js";

type Name = keyof m.Operations;
type Response<N extends Name> = Awaited<ReturnType<m.Operations[N]>>;

/** An envelope as a hub returns it, with its defaults filled in. */
export type Envelope = m.Envelope &
  Required<Pick<m.Envelope, "id" | "to" | "sender" | "status" | "createdAt" | "signature">>;
export type Claim = Omit<m.ClaimResponse, "envelope"> & { envelope: Envelope };
export type SendOptions = Omit<m.SendRequest, "envelope"> & m.CallOptions;
export type RegisterOptions = Partial<
  Omit<m.RegisterRequest, "publicKey" | "nonce" | "signature">
> & {
  key?: Key;
};

/** An envelope ended with no result. */
export class WorkFailed extends Error {
  override readonly name: string = "WorkFailed";

  constructor(
    readonly id: string,
    readonly to: string,
    /** `failed`, `declined`, `cancelled` or `expired`. */
    readonly status: string,
    readonly reason: string,
  ) {
    super(`${id}, for ${to}, is ${status}: ${reason || "no reason was given"}`);
  }
}

export const CLOSED = new Set(["done", "failed", "declined", "cancelled", "expired"]);
const CHUNK_BYTES = 256 << 10;
const MIN_CHUNK_BYTES = 512;

// In these, `agent` says who acts. Elsewhere it is a filter or a subject, and has no default.
const ACTING = new Set<Name>([
  "listInbox",
  "claim",
  "heartbeat",
  "complete",
  "fail",
  "decline",
  "cancel",
  "retry",
  "recordStep",
  "getStep",
  "listSteps",
  "suspend",
  "ask",
  "answer",
  "emit",
  "spend",
  "reserve",
  "settle",
  "approve",
  "route",
  "pay",
  "remember",
  "recall",
  "forget",
  "listFacts",
  "getFact",
  "listSpaces",
  "mirror",
  "listMirrored",
  "writeChunk",
  "readChunk",
  "updateAgent",
]);
// The member by which the hub recognises a repeat, where that is not `requestId`.
const REPEAT_KEYS: Partial<Record<Name, string>> = { claim: "leaseToken", ask: "key", emit: "key" };

/** @internal What a worker adds to the client that it gives a job. */
export interface Patience {
  log: Logger;
  signal: AbortSignal | undefined;
}

// The operations' methods are made from the stubs, so that a new one needs no code here.
class Generated {}
for (const rpc of Object.values(RPCS)) {
  const value = function (this: Client, request: Members = {}, options?: m.CallOptions) {
    return this.perform(rpc, request, options);
  };
  Object.defineProperty(Generated.prototype, rpc.name, {
    value,
    writable: true,
    configurable: true,
  });
}
const Operations = Generated as new () => Omit<m.Operations, Written>;
type Written = "send" | "claim" | "complete" | "register" | "createToken" | "addSchedule";

/** Calls that are made together travel together, and each is safe to repeat. */
export class Client extends Operations {
  readonly #session: Session;
  readonly #claim: Claim | undefined;
  readonly #patience: Patience | undefined;
  #reached = false;

  /** @internal */
  constructor(session: Session, claim?: Claim, patience?: Patience) {
    super();
    this.#session = session;
    this.#claim = claim;
    this.#patience = patience;
  }

  /** Ends the connection, and any open calls. An idle client does not keep the process alive. */
  close(): void {
    this.#session.close();
  }

  /** A client on the same connection that acts under this claim's lease. */
  holding(claim: Claim): Client {
    return new Client(this.#session, claim, this.#patience);
  }

  /** @internal Fills in who acts, under which lease, and what makes a repeat harmless. */
  perform(rpc: Rpc, given: object, options?: m.CallOptions): Promise<Members> {
    try {
      if (options) onlyOptions("a call", options, ["signal"]);
    } catch (error) {
      return Promise.reject(error);
    }
    if (typeof given !== "object") {
      return Promise.reject(invalid("type", `${rpc.name} takes an object, such as { id }`));
    }
    const request: Members = { ...given };
    const has = shapeOf(rpc.request).byName;
    const claim = this.#claim;
    if (claim && request.id === claim.envelope.id && has.has("leaseToken")) {
      request.leaseToken ||= claim.lease.token;
    }
    if (ACTING.has(rpc.name) || (rpc === RPCS.listQuestions && !request.id)) {
      request.agent ||= claim?.envelope.claimedBy ?? this.#session.agent;
    }
    const repeatKey = has.has("requestId") ? "requestId" : REPEAT_KEYS[rpc.name];
    if (repeatKey) request[repeatKey] ||= randomHex();
    const patience = this.#patience;
    if (!patience) return this.#session.call(rpc, request, options?.signal);
    // A job's end breaks off its waits and retries, but lets it settle what it owes.
    const ending = options?.signal ?? patience.signal;
    const signal = request.waitS ? ending : options?.signal;
    return outlasting(() => this.#session.call(rpc, request, signal), patience.log, ending);
  }

  #call<N extends Name>(name: N, request: object, options?: m.CallOptions): Promise<Response<N>> {
    return this.perform(RPCS[name], request, options) as Promise<never>;
  }

  /** Sends an envelope, and resolves once it is on disk. The client's key signs it, or the hub's. */
  async send(envelope: m.EnvelopeInit, options: SendOptions = {}): Promise<m.SendResponse> {
    const { signal, ...request } = options;
    const { agent, proved, key } = this.#session;
    const claim = this.#claim;
    if (claim && envelope.parentId === claim.envelope.id) request.leaseToken ||= claim.lease.token;
    const send = (whole: m.EnvelopeInit) =>
      this.#call("send", { ...request, envelope: whole }, { signal });
    if (envelope.signature) return send(envelope);

    const sender = envelope.sender ?? claim?.envelope.claimedBy ?? (agent || proved || undefined);
    const whole = { ...envelope, sender, id: envelope.id ?? newEnvelopeId() };
    if (!key) return send(whole);
    try {
      return await send(sign(whole, key));
    } catch (error) {
      if (!isRefusal(error, "duplicate") || envelope.createdAt !== undefined) throw error;
      // An earlier run of the program may have sent the same envelope, with an earlier date.
      const stored = await this.get({ id: whole.id }, { signal }).catch(() =>
        Promise.reject(error),
      );
      return send(sign({ ...whole, createdAt: stored.envelope.createdAt }, key));
    }
  }

  /** Waits for an envelope's result, or throws `WorkFailed`. */
  async result<T = m.Json>(id: string, options?: m.CallOptions): Promise<T> {
    for (;;) {
      const { envelope, reason, payment } = await this.#poll("get", { id }, options);
      const { status = "", to = "*", result } = envelope;
      if (status !== "done") {
        if (CLOSED.has(status)) throw new WorkFailed(id, to, status, reason);
      } else if (!payment?.withheld) {
        return (result ?? null) as T;
      }
    }
  }

  /** Takes a lease on an envelope, by id or the oldest. Resolves to nothing if there is no work. */
  async claim(request: m.ClaimRequest = {}, options?: m.CallOptions): Promise<Claim | undefined> {
    const response = await this.#call("claim", request, options);
    return response.envelope ? (response as Claim) : undefined;
  }

  /** Records the result. A client that has proved its key adds a receipt. */
  async complete(request: m.CompleteRequest, options?: m.CallOptions): Promise<m.CompleteResponse> {
    const session = this.#session;
    if (session.proofDue) await session.signIn(session.agent);
    const { key, proved } = session;
    if (!key || !proved || request.receipt) return this.#call("complete", request, options);
    const { id, result, usage } = request;
    const held = this.#claim?.envelope;
    const envelope = held?.id === id ? held : (await this.get({ id }, options)).envelope;
    const isRemote = (envelope.routing as { peer?: string } | undefined)?.peer;
    const isOwn = !isRemote && fold(envelope.sender ?? "") === proved;
    const counts = !isOwn && fold(request.agent || envelope.claimedBy || proved) === proved;
    const receipt = counts ? receiptFor(key, proved, envelope, result, usage) : undefined;
    return this.#call("complete", { ...request, receipt }, options);
  }

  /** Binds a name to a key. If that is the client's own, the client then acts as the agent. */
  async register(options: RegisterOptions = {}): Promise<m.RegisterResponse> {
    const session = this.#session;
    const { agent = session.agent, key = session.key, ...offer } = options;
    if (!agent || !key) throw invalid("required", "register needs an agent and its key");
    const isSelf = fold(agent) === fold(session.agent ?? session.proved);
    const isOwn = key === session.key || (!!offer.rotate && isSelf);
    if (isOwn && key !== session.key) await session.signIn(agent);
    const ask = () => session.prove("register", agent, key, { ...offer, publicKey: key.publicKey });
    const response = await ask().catch(async (error) => {
      // The name may have this key already, from an earlier run or a call whose reply was lost.
      if (isOwn && isRefusal(error, "unauthenticated") && (await session.signIn(agent, key))) {
        return ask();
      }
      throw error;
    });
    if (isOwn) session.adopt(agent, key, response.token as string);
    return response as unknown as m.RegisterResponse;
  }

  /** Creates a bearer token for an agent, by proving the client's key or as the operator. */
  async createToken(
    request: Partial<m.CreateTokenRequest> = {},
    options?: m.CallOptions,
  ): Promise<m.CreateTokenResponse> {
    const session = this.#session;
    const { agent = session.agent, ttlS } = request;
    if (session.key && agent && !request.nonce && fold(agent) === fold(session.agent ?? agent)) {
      return session.prove("token", agent, session.key, { ttlS }) as Promise<never>;
    }
    return this.#call("createToken", { ...request, agent }, options);
  }

  /** Has the hub send a copy of an envelope at each tick. It replaces a schedule of that name. */
  addSchedule(
    request: m.AddScheduleRequest,
    options?: m.CallOptions,
  ): Promise<m.AddScheduleResponse> {
    const sender =
      request.envelope?.sender ?? (this.#session.agent || this.#session.proved || undefined);
    const envelope = { ...request.envelope, sender };
    return this.#call("addSchedule", { ...request, envelope }, options);
  }

  /** Yields what an agent could claim: the backlog, then new work as it comes. */
  async *inbox(
    request: m.ListInboxRequest = {},
    options?: m.CallOptions,
  ): AsyncGenerator<m.InboxItem> {
    for (let { cursor } = request; ; ) {
      const page = await this.#poll("listInbox", { ...request, cursor }, options);
      yield* page.items;
      cursor = page.cursor;
    }
  }

  /** Yields an envelope's events, or with `tree` those of all below it too, until it has ended. */
  async *watch(
    request: m.ListEventsRequest,
    options?: m.CallOptions,
  ): AsyncGenerator<m.EnvelopeEvent> {
    for (let { cursor } = request; ; ) {
      const page = await this.#poll("listEvents", { limit: MAX_PAGE, ...request, cursor }, options);
      yield* page.events;
      if (page.ended) return;
      cursor = page.cursor;
    }
  }

  /** A long poll that outlasts a restart of the hub, but not a hub that was never there. */
  async #poll<N extends Name>(name: N, request: object, options?: m.CallOptions) {
    if (!this.#reached) await this.health({}, options);
    this.#reached = true;
    const poll = () => this.#call(name, { waitS: POLL_S, ...request }, options);
    return outlasting(poll, undefined, options?.signal);
  }

  /** Stores bytes or text, and resolves to their ref: `sha256:` and the hash. */
  async putArtifact(content: Uint8Array | string, options?: m.CallOptions): Promise<string> {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    if (bytes.length > MAX_ARTIFACT) {
      throw new Refusal("too_large", "size", `the artifact is over ${MAX_ARTIFACT} bytes`);
    }
    const [uploadId, ref] = [randomHex(), `sha256:${sha256(bytes)}`];
    for (let offset = 0, size = CHUNK_BYTES; ; ) {
      const last = offset + size >= bytes.length;
      const data = bytes.subarray(offset, offset + size);
      try {
        await this.writeChunk({ uploadId, offset, data, last, ref: last ? ref : "" }, options);
        if (last) return ref;
        offset += size;
      } catch (error) {
        if (offset || size <= MIN_CHUNK_BYTES || !isRefusal(error, "too_large")) throw error;
        size /= 2; // The hub takes smaller requests than the default.
      }
    }
  }

  /** Reads a whole artifact, and checks it against its ref. */
  async getArtifact(ref: string, options?: m.CallOptions): Promise<Buffer> {
    const [chunks, hash] = [[] as Uint8Array[], createHash("sha256")];
    for (let offset = 0; ; ) {
      const { data, size } = await this.readChunk({ ref, offset }, options);
      chunks.push(data);
      hash.update(data);
      offset += data.length;
      if (offset >= size || !data.length) break;
    }
    if (`sha256:${hash.digest("hex")}` === ref) return Buffer.concat(chunks);
    throw new Refusal("internal", "damaged", `the bytes of ${ref} do not have that hash`);
  }
}

/** Returns a client of a hub. It connects at its first call. */
export function connect(options: ConnectOptions | string = {}): Client {
  const given = typeof options === "string" ? { url: options } : options;
  onlyOptions("connect", given, CONNECT_OPTIONS);
  return new Client(new Session(given));
}

/** Yields each page of a list: `pages((cursor) => hub.list({ cursor }))`. */
export async function* pages<Page extends { cursor: string; more: boolean }>(
  read: (cursor: string) => Promise<Page>,
): AsyncGenerator<Page> {
  let page = await read("");
  for (; page.more; page = await read(page.cursor)) yield page;
  yield page;
}
