// What a pasted text proves, and to whom its keys belong.

import { h } from "../lib/dom.js";
import { count, moment, plural } from "../lib/format.js";
import { isObject, parseStrict } from "../lib/json.js";
import { badge, block, details } from "../lib/parts.js";
import { Broken, fromBase64, toHex } from "./bytes.js";
import { UNSIGNED, canonicalForm, checkEnvelope } from "./envelope.js";
import { checkProof, isProof, isWithheld } from "./proof.js";

function sameKey(one, other) {
  return fromBase64(one).length === 32 && toHex(fromBase64(one)) === toHex(fromBase64(other));
}

function holderOf(key, known) {
  if (sameKey(key, known.hub)) return "this hub's key";
  return sameKey(key, known.trusted) && "the key that you trust";
}

/** Two names fold alike here just when they do at the hub. Only `ı` has a capital that folds otherwise. */
export function folded(name) {
  const fold = (letter) => (letter === "ı" ? letter : letter.toLowerCase().toUpperCase().toLowerCase());
  const letters = [...name], isSeen = (letter) => !/[\p{White_Space}\x1c-\x1f]/u.test(letter);
  return letters.slice(letters.findIndex(isSeen), letters.findLastIndex(isSeen) + 1).map(fold).join("");
}

/** From the key alone, and never from `signer`. Whether a revoked key counts, only the hub knows. */
function originOf(key, { sender, created_at }, known) {
  const name = typeof sender === "string" && folded(sender);
  const agent = known.agents.find((agent) => folded(agent.name) === name);
  const rotated = (old) => !old.revoked && typeof created_at === "number" && created_at <= old.retired_at && sameKey(key, old.public_key);
  if (agent && (sameKey(key, agent.public_key) || agent.old_keys.some(rotated))) {
    return `It was signed by the key that this hub has registered for its sender, ${agent.name}.`;
  }
  if (sameKey(key, known.hub)) return "It was signed by this hub's key, so this hub accepted it. The sender's name is the hub's word.";
  return holderOf(key, known) && "It was signed by the key that you trust.";
}

async function judgeEnvelope(envelope, known) {
  const key = await checkEnvelope(envelope), origin = originOf(key, envelope, known);
  const uncovered = UNSIGNED.filter((name) => name !== "signature" && envelope[name] != null);
  return {
    verdict: origin ? "origin" : "integrity",
    text: origin || "Nothing has changed since this key signed it. But this page does not know the key, so anyone may have made it.",
    body: [details([["Key", h("code", key)], ["Not covered", uncovered.join(", ")]]), h("h3", "What was signed"), block(canonicalForm(envelope))],
  };
}

async function judgeProof(proof, known) {
  const { size, keys, undisclosed } = await checkProof(proof);
  const holder = holderOf(keys.history, known);
  const found = `A history of ${count(size)} holds its ${plural(proof.events.length, "event")}`;
  const told = (event) => [badge(event.status), " ", event.move, event.agent && [" by ", h("bdi", event.agent)], h("span.quiet", ` · ${moment(event.at)}`)];
  const events = proof.events.map((event) => h("li", isWithheld(event) ? h("span.quiet", "Withheld until it is paid for") : told(event)));
  return {
    verdict: holder ? "origin" : "integrity",
    text: holder ? `${found}, and is signed by ${holder}.` : `${found}. But this page does not know the history's key, so anyone may have made it.`,
    body: [
      details([
        ...Object.entries(keys).map(([signed, key]) => [`Key of the ${signed}`, [h("code", key), holderOf(key, known) && ` (${holderOf(key, known)})`]]),
        ["Envelope", proof.envelope ? !keys.envelope && "Its signature is not ed25519, and was not checked." : "It is erased."],
        ["Not disclosed", undisclosed.length > 0 && `The contents of event ${undisclosed.join(", ")}`],
        ["Mind", !sameKey(keys.file, keys.history) && "Another key wrote this file, so only its holder vouches that no event is left out."],
      ]),
      h("h3", "Events"),
      h("ul.plain", events),
    ],
  };
}

const OTHER_FILES = [
  [/^\W*format\W+soma\/1 history"/, "This is an export. Check it with: soma history verify FILE"],
  [/^\W*soma\/[0-9a-f]{64}\s/, "This is a checkpoint. Check it with: soma history verify --checkpoint FILE"],
];

/** Takes the hub's whole reply, too. `verdict` is `origin`, `integrity`, `fails` or `unchecked`. */
export async function judge(text, known) {
  const other = OTHER_FILES.find(([start]) => start.test(text.slice(0, 200)));
  if (other) return { verdict: "unchecked", text: other[1] };
  let members;
  try {
    members = parseStrict(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    return { verdict: "fails", text: `This is not sound JSON: ${error.message}.` };
  }
  if (members?.ok === true && !members.signature) members = [members.proof, members.envelope, members].find(isObject);
  try {
    return await (isProof(members) ? judgeProof : judgeEnvelope)(members, known);
  } catch (error) {
    return { verdict: error instanceof Broken ? "fails" : "unchecked", text: error.message };
  }
}
