// The receipt and the payment that come beside an envelope, checked as soma/verification.py does.

import { isObject } from "../lib/json.js";
import { insist, sha256, toHex, utf8 } from "./bytes.js";
import { canonicalForm, folded, isSignedAs } from "./envelope.js";

const STRINGS = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?/g;
const NANO = 1e9;

/** A number as the hub writes it, which keeps 1.0 apart from 1. */
function hubNumber(value, source) {
  if (/^-?\d+$/.test(source)) return BigInt(source).toString();
  const exponent = Number(value.toExponential().split("e")[1]);
  if (exponent < -5 || exponent > 15) return value.toExponential();
  return (Object.is(value, -0) ? "-0" : String(value)) + (Number.isInteger(value) ? ".0" : "");
}

/** The value at a path in JSON text, spelt as section 8 of PROTOCOL.md says. */
function hubSpelling(text, ...path) {
  // JavaScript moves keys that look like numbers to the front, so each key gets a prefix.
  const prefixed = text.replace(STRINGS, (whole, inside, colon) => (colon ? `"_${inside}":` : whole));
  const exact = (_, value, { source }) => (typeof value === "number" ? JSON.rawJSON(hubNumber(value, source)) : value);
  const found = path.reduce((value, name) => value[`_${name}`], JSON.parse(prefixed, exact));
  return JSON.stringify(found ?? null).replace(STRINGS, (whole, inside, colon) => (colon ? `"${inside.slice(1)}":` : whole));
}

function resultText({ result_text: stored }, text) {
  const spelt = hubSpelling(text, "envelope", "result");
  if (stored == null) return spelt;
  let same = false;
  try {
    same = typeof stored === "string" && hubSpelling(stored) === spelt;
  } catch {
    // Text that is not JSON spells no result.
  }
  insist(same, "The result is not the one that result_text spells.");
  return stored;
}

async function hashOf(text) {
  return `sha256:${toHex(await sha256(utf8(text)))}`;
}

/** No signature covers the salt, so a free form would let part of a result be moved into it. */
export async function resultHash(result, salt) {
  if (salt == null) return hashOf(result);
  insist(typeof salt === "string" && /^[0-9a-f]{32}$/.test(salt), "The receipt's result_salt must be 32 lower-case hex digits.");
  return hashOf(`${salt}:${result}`);
}

/** `text` is the JSON that `reply` was read from. */
export async function checkReceipt(reply, text) {
  const { receipt, envelope } = reply;
  insist(isObject(receipt) && (await isSignedAs("receipt", receipt)), "The receipt's signature does not match its members.");
  insist(receipt.envelope_hash === (await hashOf(canonicalForm(envelope))), "The receipt is for another envelope.");
  const addressee = folded(String(envelope.to || "*")).split("@")[0];
  insist(typeof receipt.agent === "string" && ["*", folded(receipt.agent)].includes(addressee), "The receipt's agent is not the envelope's addressee.");
  const sameResult = receipt.result_hash === (await resultHash(resultText(reply, text), receipt.result_salt));
  insist(sameResult, "The result is not the one that the receipt signs, to the order of members and the digits.");
}

/** A cost is charged in whole nano-dollars, rounded up. */
function charged(cost) {
  const nearest = Math.round(cost * NANO) / NANO;
  return Math.abs(nearest - cost) <= 1e-15 * Math.max(nearest, cost) ? nearest : Math.ceil(cost * NANO) / NANO;
}

export function checkPayment({ payment, envelope }) {
  const cost = envelope.cost_usdc;
  insist(isObject(payment) && payment.id === envelope.id, "The payment is for another envelope.");
  insist(typeof cost === "number" && cost > 0, "There is a payment, and the envelope has no cost_usdc to pay.");
  insist(payment.amount_usdc === charged(cost), `The payment's amount is not the signed cost_usdc of ${cost}.`);
}
