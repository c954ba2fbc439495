// Bytes, hashes and Ed25519, over WebCrypto.

const FIELD = 2n ** 255n - 19n;

/** What does not verify, and why. */
export class Broken extends Error {}

export function insist(condition, trouble) {
  if (!condition) throw new Broken(trouble);
}

export function utf8(text) {
  return new TextEncoder().encode(text);
}

export function toBase64(bytes) {
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

/** Empty for anything but padded base64. */
export function fromBase64(text) {
  const sound = typeof text === "string" && text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
  return Uint8Array.from(sound ? atob(text) : "", (letter) => letter.charCodeAt(0));
}

export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A public key as people paste one, in base64. Empty if it is no key. */
export function readKey(text) {
  const bare = text.replace(/[\s"'`“”‘’,]/g, ""), hex = bare.match(/^(?:0x|soma\/)?([0-9a-f]{64})$/i)?.[1];
  const bytes = hex ? hex.match(/../g).map((pair) => parseInt(pair, 16)) : fromBase64(bare.replaceAll("-", "+").replaceAll("_", "/").padEnd(44, "="));
  return bytes.length === 32 ? toBase64(bytes) : "";
}

export async function sha256(...parts) {
  const joined = await new Blob(parts.map((part) => Uint8Array.from(part))).arrayBuffer();
  return new Uint8Array(await crypto.subtle.digest("SHA-256", joined));
}

/** A point of small order would verify any message. The hub refuses one, and WebCrypto may not. */
function isWeakPoint(bytes) {
  const y = BigInt(`0x${toHex(bytes.toReversed())}`) % 2n ** 255n;
  const orderEight = 121665n * y ** 4n - 121666n * (2n * y ** 2n - 1n);
  return y >= FIELD || (y * (y ** 2n - 1n) * orderEight) % FIELD === 0n;
}

export async function signedBy(data, signature, publicKey) {
  const [made, raw] = [signature, publicKey].map(fromBase64);
  if (made.length !== 64 || raw.length !== 32 || isWeakPoint(raw) || isWeakPoint(made.slice(0, 32))) return false;
  const key = await crypto.subtle.importKey("raw", raw, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", key, made, data);
}
