// Ed25519 keys, and the random tokens by which a hub recognises a repeated call.

import * as crypto from "node:crypto";
import { readFileSync } from "node:fs";
import { invalid } from "./errors.js";

const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");
const REMEMBERED_KEYS = 1000;

/** An Ed25519 key pair: a new one, or the one that a 32-byte seed gives. */
export class Key {
  /** In base64. */
  readonly publicKey: string;
  readonly #seed: Buffer;
  readonly #secret: crypto.KeyObject;

  constructor(seed: Uint8Array = crypto.randomBytes(32)) {
    if (!(seed instanceof Uint8Array) || seed.length !== 32) {
      throw invalid("key", "a key's seed is 32 bytes");
    }
    this.#seed = Buffer.from(seed);
    const key = Buffer.concat([PKCS8_PREFIX, seed]);
    this.#secret = crypto.createPrivateKey({ key, format: "der", type: "pkcs8" });
    const spki = crypto.createPublicKey(this.#secret).export({ format: "der", type: "spki" });
    this.publicKey = spki.subarray(-32).toString("base64");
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
    return crypto.sign(null, data, this.#secret).toString("base64");
  }
}

const publicKeys = new Map<string, crypto.KeyObject>();

export function signedBy(data: Uint8Array, signature: unknown, publicKey: unknown): boolean {
  const made = decoded(signature, 64);
  const key = publicKeys.get(publicKey as string) ?? importKey(publicKey);
  return !!made && !!key && crypto.verify(null, data, key, made);
}

function importKey(text: unknown): crypto.KeyObject | undefined {
  const raw = decoded(text, 32);
  if (!raw || isWeak(raw)) return undefined;
  const jwk = { kty: "OKP", crv: "Ed25519", x: raw.toString("base64url") };
  const key = crypto.createPublicKey({ key: jwk, format: "jwk" });
  if (publicKeys.size >= REMEMBERED_KEYS) publicKeys.clear();
  publicKeys.set(text as string, key);
  return key;
}

const PRIME = 2n ** 255n - 19n;

/**
 * Whether a key is not canonical or has an order of at most 8. One signature by such a key fits many
 * messages. A hub refuses these, and OpenSSL does not.
 */
function isWeak(raw: Buffer): boolean {
  const y = BigInt.asUintN(255, BigInt(`0x${Buffer.from(raw).reverse().toString("hex")}`));
  const square = (y * y) % PRIME;
  // A point of order 8 has d·y⁴ + 2y² = 1, where d is −121665/121666.
  const orderEight = (121666n * (2n * square - 1n) - 121665n * square * square) % PRIME === 0n;
  return y >= PRIME || square <= 1n || orderEight;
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

export function sha256(data: Uint8Array | string): string {
  return crypto.createHash("sha256").update(data).digest("hex");
}
