// Ed25519 keys, and the random tokens by which a hub recognises a repeated call.

import * as crypto from "node:crypto";
import { readFileSync } from "node:fs";
// The hub uses libsodium too, so their verdicts agree. It verifies in half of `node:crypto`'s time.
import sodium from "sodium-native";
import { invalid } from "./errors.js";

/** An Ed25519 key pair: a new one, or the one that a 32-byte seed gives. */
export class Key {
  /** In base64. */
  readonly publicKey: string;
  readonly #seed: Buffer;
  readonly #secret = Buffer.alloc(64);

  constructor(seed: Uint8Array = crypto.randomBytes(32)) {
    if (!(seed instanceof Uint8Array) || seed.length !== 32) {
      throw invalid("key", "a key's seed is 32 bytes");
    }
    this.#seed = Buffer.from(seed);
    const publicKey = Buffer.alloc(32);
    sodium.crypto_sign_seed_keypair(publicKey, this.#secret, this.#seed);
    this.publicKey = publicKey.toString("base64");
  }

  /** Reads a key file, as `soma register` writes one: a 32-byte seed in base64. */
  static read(path: string | URL): Key {
    const seed = decoded(readFileSync(path, "utf8").trim(), 32);
    if (!seed) throw invalid("key", `${path} is not a key file: a 32-byte seed in base64`);
    return new Key(seed);
  }

  /** The secret from which the pair is made. */
  get seed(): Buffer {
    return Buffer.from(this.#seed);
  }

  /** Returns the signature of `data`, in base64. */
  sign(data: Uint8Array): string {
    const signature = Buffer.allocUnsafe(64);
    sodium.crypto_sign_detached(signature, data, this.#secret);
    return signature.toString("base64");
  }
}

export function signedBy(data: Uint8Array, signature: unknown, publicKey: unknown): boolean {
  const [made, key] = [decoded(signature, 64), decoded(publicKey, 32)];
  return !!made && !!key && sodium.crypto_sign_verify_detached(made, data, key);
}

/** Node's decoder passes over what is not base64, so the text is checked first. */
function decoded(text: unknown, length: number): Buffer | undefined {
  if (typeof text !== "string" || text.length !== 4 * Math.ceil(length / 3)) return undefined;
  const bytes = Buffer.from(text, "base64");
  return /^[A-Za-z0-9+/]+=*$/.test(text) && bytes.length === length ? bytes : undefined;
}

const pool = Buffer.alloc(4096);
let used = pool.length;

export function randomHex(bytes = 16): string {
  if (used + bytes > pool.length) {
    crypto.randomFillSync(pool);
    used = 0;
  }
  used += bytes;
  return pool.toString("hex", used - bytes, used);
}

/** The time comes first so that new envelopes share the last page of a store's index. */
export function newEnvelopeId(): string {
  return Math.floor(Date.now()).toString(16).padStart(11, "0") + randomHex(8);
}

export function sha256(data: Uint8Array | string): string {
  return crypto.createHash("sha256").update(data).digest("hex");
}
