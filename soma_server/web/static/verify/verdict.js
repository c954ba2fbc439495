// What a pasted text proves, and to whom its keys belong.

import { h } from "../lib/dom.js";
import { count, moment, plural } from "../lib/format.js";
import { isObject, parseStrict } from "../lib/json.js";
import { badge, block, details, longText, prose } from "../lib/parts.js";
import { Broken, fromBase64, toHex } from "./bytes.js";
import { canonicalForm, checkEnvelope, folded, stated, unsignedParts } from "./envelope.js";
import { checkProof, isProof, isWithheld } from "./proof.js";
import { checkPayment, checkReceipt } from "./reply.js";

function sameKey(one, other) {
  return fromBase64(one).length === 32 && toHex(fromBase64(one)) === toHex(fromBase64(other));
}

function holderOf(key, known) {
  if (sameKey(key, known.hub)) return "this hub's key";
  return sameKey(key, known.trusted) && "the key that you trust";
}

/** The agent of that name, if the key is or was its own. Whether a revoked key counts, only the hub knows. */
function ownerOf(key, name, { created_at }, known) {
  const agent = typeof name === "string" && known.agents.find((agent) => folded(agent.name) === folded(name));
  const rotated = (old) => !old.revoked && typeof created_at === "number" && created_at <= old.retired_at && sameKey(key, old.public_key);
  return agent && (sameKey(key, agent.public_key) || agent.old_keys.some(rotated)) && agent;
}

/** From the key alone, and never from `signer`. */
function originOf(key, envelope, known) {
  const agent = ownerOf(key, envelope.sender, envelope, known);
  if (agent) return `The envelope was signed by the key that this hub has registered for its sender, ${agent.name}.`;
  if (sameKey(key, known.hub)) return "The envelope was signed by this hub's key, so this hub accepted it. The sender's name is the hub's word.";
  return holderOf(key, known) && "The envelope was signed by the key that you trust.";
}

/** Whose key signed a good receipt, if this page can tell. An agent of a peer is not this hub's agent of the same name. */
function executorOf({ receipt, envelope }, known) {
  if (sameKey(receipt.public_key, known.trusted)) return "the key that you trust";
  const agent = !String(envelope.to).includes("@") && ownerOf(receipt.public_key, receipt.agent, envelope, known);
  return agent && `the key that this hub has registered for ${agent.name}`;
}

async function judgeEnvelope({ members: envelope, reply, within }, known, json) {
  if (reply.pruned === true || (envelope?.task === "(pruned)" && !envelope.signature)) {
    return { verdict: "unchecked", text: "The hub has pruned this envelope, which erased its contents and its signature. Its proof file can still be checked." };
  }
  const key = await checkEnvelope(envelope), origin = originOf(key, envelope, known);
  const unproved = new Set(within(unsignedParts(envelope))), rows = [["Key", h("code", key)]];
  if (reply.receipt != null) {
    await checkReceipt(reply, json);
    const executor = executorOf(reply, known);
    if (executor) for (const path of ["receipt", "result_text", "envelope.result"]) unproved.delete(path);
    const signer = executor ? `It is signed by ${executor}.` : "But this page does not know its key, so anyone may have made it, and the result.";
    rows.push(["Receipt", `It matches this envelope and result. ${signer}`], ["Key of the receipt", h("code", reply.receipt.public_key)]);
  }
  if (reply.payment != null) {
    checkPayment(reply);
    unproved.delete("payment");
    for (const name of stated(reply.payment, "id", "amount_usdc")) unproved.add(`payment.${name}`);
    rows.push(["Payment", "Its amount is the signed cost, but nothing shows that it was paid."]);
  }
  return {
    verdict: origin ? "origin" : "integrity",
    text: origin || "The signed members are as this key left them. But this page does not know the key, so anyone may have made them.",
    unproved: [...unproved],
    body: [details(rows), h("h3", "What was signed"), block(canonicalForm(envelope))],
  };
}

async function judgeProof({ members: proof, within }, known) {
  const { size, keys, undisclosed, unproved } = await checkProof(proof);
  const holder = holderOf(keys.history, known);
  const found = `A history of ${count(size)} holds its ${plural(proof.events.length, "event")}`;
  const told = (event) => [badge(event.status), " ", event.move, event.agent && [" by ", h("bdi", event.agent)], h("span.quiet", ` · ${moment(event.at)}`)];
  const events = proof.events.map((event) => h("li", isWithheld(event) ? h("span.quiet", "Withheld until it is paid for") : told(event)));
  return {
    verdict: holder ? "origin" : "integrity",
    unproved: within(unproved),
    text: holder ? `${found}, and is signed by ${holder}.` : `${found}. But this page does not know the history's key, so anyone may have made it.`,
    body: [
      h("h3", "What was proved"),
      details([
        ["Id", proof.envelope && h("code", `${proof.envelope.id}`)],
        ["Task", proof.envelope && longText(`${proof.envelope.task}`, "task.txt", prose)],
        ["Result", proof.result && longText(proof.result, "result.json")],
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

/** Finds the envelope or the proof. `within` turns paths in it into the document's, and adds all that is beside it. */
function unwrap(whole) {
  const isReply = isObject(whole) && !("signature" in whole || "format" in whole);
  const holder = isReply && ["envelope", "proof"].find((name) => isObject(whole[name]));
  const within = (paths) => (holder ? [...paths.map((path) => `${holder}.${path}`), ...stated(whole, holder, "ok")] : paths);
  return { members: holder ? whole[holder] : whole, reply: holder === "envelope" ? whole : {}, within };
}

/**
 * Takes the hub's whole reply, too. `verdict` is `origin`, `integrity`, `fails` or `unchecked`, and
 * with the first two, `unproved` has the path of each part that anyone may have changed.
 */
export async function judge(text, known) {
  const other = OTHER_FILES.find(([start]) => start.test(text.slice(0, 200)));
  if (other) return { verdict: "unchecked", text: other[1] };
  const json = text.replace(/^\uFEFF/, "");
  let found;
  try {
    found = unwrap(parseStrict(json));
  } catch (error) {
    return { verdict: "fails", text: `This is not sound JSON: ${error.message}.` };
  }
  try {
    return await (isProof(found.members) ? judgeProof : judgeEnvelope)(found, known, json);
  } catch (error) {
    return { verdict: error instanceof Broken ? "fails" : "unchecked", text: error.message };
  }
}
