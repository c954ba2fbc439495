import { h } from "../lib/dom.js";
import { pretty } from "../lib/json.js";
import { button, card, field, heading, notice, padded } from "../lib/parts.js";
import { readKey, toBase64, utf8 } from "../verify/bytes.js";
import { canonicalForm } from "../verify/envelope.js";
import { judge } from "../verify/verdict.js";

const LARGEST_FILE = 32 << 20;
const VERDICTS = {
  origin: ["done", "Verified, and its origin is proved"],
  integrity: ["accent", "Verified: integrity only"],
  partial: ["accent", "Verified in part"],
  fails: ["failed", "It does not verify"],
  unchecked: ["held", "It could not be checked"],
  blank: ["plain", "Nothing to verify yet"],
};

/** Signed here, by a key that is then thrown away. */
async function signedSample() {
  const envelope = { id: "sample", created_at: 1800000000, sender: "lead", to: "reviewer", goal: "ship the sample release", task: "review the diff", mandate: { max_cost_usd: 0.5 } };
  const { privateKey, publicKey } = await crypto.subtle.generateKey("Ed25519", false, ["sign", "verify"]);
  const signature = toBase64(await crypto.subtle.sign("Ed25519", privateKey, utf8(canonicalForm(envelope))));
  const public_key = toBase64(await crypto.subtle.exportKey("raw", publicKey));
  return pretty({ ...envelope, signature: { algorithm: "ed25519", signature, public_key, signer: "sample" } });
}

async function textOf(file) {
  if (file.size > LARGEST_FILE) throw new Error("it is over 32 MiB");
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8", { fatal: true }).decode(bytes);
}

/** `keys` are the hub's and its agents'. `save` is a control that saves the page as one file. */
export async function verifyPage(keys, save) {
  const top = heading("Verify", "Check an envelope or a proof file in this browser. It is sent nowhere.", save);
  if (!isSecureContext) {
    const why = "Browsers offer their cryptography only on https, on loopback and in local files, and this page came over plain http. Open it over https, or save it and open the file.";
    return [top, notice("failed", h("strong", "This page cannot verify here"), h("p", why))];
  }
  const sample = await signedSample().catch(() => null);
  if (!sample) return [top, notice("failed", h("strong", "This browser cannot verify"), h("p", "Its WebCrypto has no Ed25519. Update it."))];

  const outcome = h("div.stack"), said = h("div.verdict", { role: "status" });
  const keyTrouble = h("div.outcome", { role: "alert" });
  let turn = 0;
  function show({ verdict, text, unproved = [], body = [] }) {
    // Every envelope has the label `signer`, which says nothing of the work.
    const partial = verdict === "origin" && unproved.some((path) => !path.endsWith("signature.signer"));
    const [tone, title] = VERDICTS[partial ? "partial" : verdict];
    const paths = unproved.toSorted().flatMap((path, index) => [index ? ", " : "", h("code", path)]);
    const caveat = paths.length > 0 && h("p.text", h("strong", "Not proved, so anyone may have changed: "), paths);
    said.dataset.verdict = verdict;
    said.replaceChildren(notice(tone, h("strong", title), h("p.text", text), caveat));
    outcome.replaceChildren(...body);
  }
  async function check() {
    const mine = ++turn;
    delete said.dataset.verdict;
    const key = readKey(trusted.value), unread = trusted.value.trim() && !key;
    keyTrouble.replaceChildren(unread ? notice("failed", "This is not a public key, so it is not used. A key is 44 characters of base64, or 64 hex digits.") : "");
    const blank = { verdict: "blank", text: "Paste an envelope or a proof, or drop its file on this page." };
    const found = editor.value.trim() ? await judge(editor.value, { ...keys, trusted: key }) : blank;
    if (mine === turn) show(found);
  }
  function fill(text) {
    editor.value = text;
    return check();
  }
  function open(file) {
    if (!file) return;
    textOf(file).then(fill, (error) => {
      editor.value = "";
      show({ verdict: "unchecked", text: `${file.name} must be JSON in UTF-8 or UTF-16: ${error.message}.` });
    });
  }
  /** A whole document takes the place of what is there. Anything else is an edit. */
  function onpaste({ clipboardData }) {
    if (editor.value === sample || /^\s*\{[^]*"signature"/.test(clipboardData.getData("text"))) editor.select();
  }
  const editor = h("textarea.editor", { "aria-label": "Envelope or proof", spellcheck: "false", oninput: check, onpaste });
  const trusted = h("input", { placeholder: "A public key, in base64 or hex", spellcheck: "false", oninput: check });
  const picker = h("input", { type: "file", hidden: true, onchange: () => (open(picker.files[0]), (picker.value = "")) });
  for (const name of ["dragover", "drop"]) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (name === "drop") open(event.dataTransfer.files[0]);
    });
  }
  await fill(sample);
  const tools = h("div.tools", button("Open a file", () => picker.click(), "small"), button("Sample", () => fill(sample), "small"), picker);
  const hint = "This page holds the keys of its hub and that hub's agents, as they were when it was loaded.";
  return [top, h(
    "div.halves",
    card("Envelope or proof", tools, padded(editor, h("p.quiet", "Change a signed field, and the signature fails. Paste or drop your own."))),
    card("Verdict", null, padded(said, outcome, field("Another key that you trust", trusted, hint), keyTrouble)),
  )];
}
