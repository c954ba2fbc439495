// Many calls on one batch stream. After a break it reconnects and repeats what is unanswered.

import { setTimeout as sleep } from "node:timers/promises";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { messageOf, Refusal } from "../errors.js";
import { RefusalSchema } from "../gen/soma/v1/hub_pb.js";
import { MAX_BATCH, MAX_BODY } from "../limits.js";
import { decode, encode } from "../wire/binary.js";
import type { Members } from "../wire/shapes.js";
import { Writer } from "../wire/writer.js";
import {
  type Address,
  type Call,
  closedError,
  FIRST_PAUSE_MS,
  type Link,
  LONGEST_PAUSE_MS,
  refusalOf,
  repeated,
} from "./link.js";
import { HomeCheck } from "./listing.js";
import { openStream, Rejected, type Stream } from "./stream.js";

// With fewer unsent calls than this, a second message in flight costs more than the overlap gains.
const MIN_EARLY_FLUSH = 16;
const SWEEP_MS = 100;
const SILENT = "it did not reply";

interface Pending {
  tag: number;
  call: Call;
  bytes: Uint8Array;
  resolve(response: Members): void;
  reject(error: unknown): void;
  onAbort?: () => void;
}

export class BatchLink implements Link {
  readonly #address: Address;
  readonly #homeCheck: HomeCheck;
  readonly #pending = new Map<number, Pending>();
  #unsent: Pending[] = [];
  #abandoned: number[] = [];
  #lastTag = 0;
  /** How many calls were open when the last replies came. */
  #callers = 0;
  #flushDue = false;
  #stream: Stream | undefined;
  #connection: AbortController | undefined;
  #connecting = false;
  #heardAt = 0;
  #lastError = SILENT;
  #closed = false;
  /** It ends overdue calls, and is all that keeps the process alive while a call is open. */
  #sweeper: NodeJS.Timeout | undefined;

  constructor(address: Address) {
    this.#address = address;
    this.#homeCheck = new HomeCheck(address);
  }

  call(call: Call): Promise<Members> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw closedError();
      call.signal?.throwIfAborted();
      const bytes = encode(call.rpc.request, call.request);
      const pending: Pending = { tag: ++this.#lastTag, call, bytes, resolve, reject };
      if (call.signal) {
        pending.onAbort = () => this.#abandon(pending, call.signal?.reason);
        call.signal.addEventListener("abort", pending.onAbort);
      }
      this.#pending.set(pending.tag, pending);
      if (this.#pending.size === 1) {
        this.#sweeper ??= setInterval(() => this.#sweep(), SWEEP_MS);
        this.#sweeper.ref();
      }
      const unsent = this.#unsent.push(pending);
      // The hub can work on one half of the calls while the other half is being made.
      if (unsent >= MIN_EARLY_FLUSH && 2 * unsent >= this.#callers) this.#flush();
      else this.#flushSoon();
    });
  }

  close(): void {
    this.#closed = true;
    this.#connection?.abort();
    this.#failAll(closedError());
  }

  #flushSoon(): void {
    if (this.#flushDue) return;
    this.#flushDue = true;
    // A tick that a microtask asks for comes after all other microtasks, which may add calls.
    queueMicrotask(() =>
      process.nextTick(() => {
        this.#flushDue = false;
        this.#flush();
      }),
    );
  }

  #flush(): void {
    const stream = this.#stream;
    if (!stream) {
      if (!this.#connecting) void this.#stayConnected();
      return;
    }
    let [writer, count, token] = [new Writer(), 0, ""];
    for (const tag of this.#abandoned.splice(0)) writer.integer(2, tag);
    for (const pending of this.#unsent.splice(0)) {
      const { tag, call, bytes } = pending;
      if (!this.#pending.has(tag)) continue;
      if (bytes.length > stream.maxBody) {
        const reason = `the request to ${call.rpc.name} is over the limit of ${stream.maxBody} bytes`;
        this.#take(tag)?.reject(new Refusal("too_large", "size", reason));
        continue;
      }
      if (count && (count === MAX_BATCH || writer.length >= MAX_BODY || call.token !== token)) {
        stream.write(writer.finish());
        [writer, count] = [new Writer(), 0];
      }
      token = call.token;
      if (!count++ && token) writer.text(3, token);
      const mark = writer.begin(1);
      writer.integer(1, tag);
      writer.bytes(call.rpc.number, bytes);
      writer.end(mark);
    }
    if (writer.length) stream.write(writer.finish());
  }

  async #stayConnected(): Promise<void> {
    this.#connecting = true;
    for (let pauseMs = FIRST_PAUSE_MS; this.#pending.size; ) {
      const connection = new AbortController();
      const heardAt = this.#heardAt;
      this.#connection = connection;
      try {
        const challenge = this.#homeCheck.challenge();
        await this.#use(await openStream(this.#address, challenge, connection.signal));
      } catch (error) {
        if (!connection.signal.aborted) this.#noteBreak(error);
      }
      this.#stream = undefined;
      connection.abort();
      pauseMs = this.#heardAt > heardAt ? FIRST_PAUSE_MS : Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
      await sleep(pauseMs, undefined, { ref: false });
    }
    this.#connecting = false;
  }

  #use(stream: Stream): Promise<never> {
    this.#stream = stream;
    this.#abandoned = [];
    this.#unsent = [...this.#pending.values()];
    for (const pending of this.#unsent) {
      const { call } = pending;
      if (call.request.waitS) pending.bytes = encode(call.rpc.request, repeated(call));
    }
    this.#flush();
    return stream.read((message) => this.#deliver(message));
  }

  #noteBreak(error: unknown): void {
    this.#lastError = messageOf((error as Error).cause ?? error);
    if (!this.#heardAt)
      this.#lastError += " (this must be its gRPC port; give its HTTP port as a URL)";
    const lasting =
      error instanceof Rejected
        ? this.#address.unreachable(error.message, true)
        : this.#address.untrusted(error);
    if (lasting) this.#failAll(lasting);
  }

  #deliver(message: Buffer): void {
    this.#heardAt = performance.now();
    this.#lastError = SILENT;
    this.#callers = this.#pending.size;
    const reader = new BinaryReader(message);
    while (reader.pos < reader.len) {
      const [number, wireType] = reader.tag();
      if (number === 1) this.#answer(reader, reader.uint32() + reader.pos);
      else reader.skip(wireType, number);
    }
  }

  /** Reads one `Outcome`. Its call stays pending if that throws. */
  #answer(reader: BinaryReader, end: number): void {
    let [tag, refused, body]: [number, boolean, Buffer | undefined] = [0, false, undefined];
    while (reader.pos < end) {
      const [number, wireType] = reader.tag();
      if (number === 1) tag = Number(reader.uint64());
      else if (wireType === WireType.LengthDelimited)
        [refused, body] = [number === 2, reader.bytes() as Buffer];
      else reader.skip(wireType, number);
    }
    const pending = this.#pending.get(tag);
    if (!pending) return;
    if (!body) throw new Error("an outcome has no response");
    const members = decode(refused ? RefusalSchema : pending.call.rpc.response, body);
    this.#take(tag);
    if (refused) pending.reject(refusalOf(members));
    else pending.resolve(members);
  }

  #take(tag: number): Pending | undefined {
    const pending = this.#pending.get(tag);
    this.#pending.delete(tag);
    if (pending?.onAbort) pending.call.signal?.removeEventListener("abort", pending.onAbort);
    if (!this.#pending.size) this.#sweeper?.unref();
    return pending;
  }

  #abandon({ tag, call }: Pending, error: unknown): void {
    this.#take(tag)?.reject(error);
    if (!this.#stream) this.#unsent = [];
    else if (call.request.waitS) {
      this.#abandoned.push(tag);
      this.#flushSoon();
    }
  }

  #sweep(): void {
    if (!this.#pending.size) {
      clearInterval(this.#sweeper);
      this.#sweeper = undefined;
    }
    // Replies that arrived while the event loop was blocked are read first.
    const now = performance.now();
    setImmediate(() => {
      for (const pending of this.#pending.values()) {
        if (pending.call.deadline > now) continue;
        this.#abandon(pending, this.#address.unreachable(this.#lastError));
        // A connection that has been silent for so long may be dead, though nothing has said so.
        if (this.#heardAt < pending.call.waitUntil) this.#connection?.abort();
      }
    });
  }

  #failAll(error: Error): void {
    for (const tag of this.#pending.keys()) this.#take(tag)?.reject(error);
    this.#unsent = [];
  }
}
