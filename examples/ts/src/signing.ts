// Signs and verifies envelopes.

import * as crypto from "node:crypto";
import { create } from "@bufbuild/protobuf";
import canonicalize from "canonicalize";
import { type Envelope, type Mandate, SignatureSchema, Visibility } from "soma-protocol";

/** The bytes that a signature covers. What is undefined is left out. */
export function canonical(envelope: Envelope): Buffer {
  const members = {
    goal: envelope.goal,
    task: envelope.task,
    to: envelope.to ?? "*",
    sender: envelope.sender ?? "anonymous",
    capability: envelope.capability,
    token_budget: Number(envelope.tokenBudget ?? 2000),
    context_query: envelope.contextQuery,
    cold_refs: envelope.coldRefs,
    ttl_s: envelope.ttlS ?? 3600,
    visibility: Visibility[envelope.visibility ?? Visibility.PRIVATE].toLowerCase(),
    id: envelope.id,
    created_at: envelope.createdAt,
    mandate: envelope.mandate && limits(envelope.mandate),
    price_usdc: envelope.priceUsdc,
    cost_usdc: envelope.costUsdc,
    parent_id: envelope.parentId,
    context_space: envelope.contextSpace,
    input: JSON.parse(envelope.input ?? "null") ?? undefined,
    max_attempts: envelope.maxAttempts,
    priority: envelope.priority,
    not_before: envelope.notBefore,
    order_key: envelope.orderKey,
  };
  return Buffer.from(canonicalize(members)!);
}

function limits(mandate: Mandate): object | undefined {
  const members = {
    max_cost_usd: mandate.maxCostUsd,
    max_calls: mandate.maxCalls === undefined ? undefined : Number(mandate.maxCalls),
    allowed_payees: mandate.allowedPayees.length ? mandate.allowedPayees : undefined,
    expires_at: mandate.expiresAt,
    rules: mandate.rules.length ? mandate.rules : undefined,
    max_depth: mandate.maxDepth,
    approve_over_usd: mandate.approveOverUsd,
  };
  return Object.values(members).some((limit) => limit !== undefined) ? members : undefined;
}

/** Signs in place. It first sets the id and the time, which the hub could not add afterwards. */
export function sign(envelope: Envelope, key: crypto.KeyObject): void {
  envelope.id ??= crypto.randomBytes(8).toString("hex");
  envelope.createdAt ??= Date.now() / 1000;
  const { x } = crypto.createPublicKey(key).export({ format: "jwk" });
  envelope.signature = create(SignatureSchema, {
    algorithm: "ed25519",
    signature: crypto.sign(null, canonical(envelope), key).toString("base64"),
    publicKey: Buffer.from(x!, "base64url").toString("base64"),
    signer: envelope.sender,
  });
}

/** Whether the key that the envelope names signed it. Says nothing of whose key that is. */
export function verify(envelope: Envelope): boolean {
  const { signature } = envelope;
  if (signature?.algorithm !== "ed25519") return false;
  try {
    const x = Buffer.from(signature.publicKey, "base64").toString("base64url");
    const key = crypto.createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" });
    const made = Buffer.from(signature.signature, "base64");
    return crypto.verify(null, canonical(envelope), key, made);
  } catch {
    return false; // a malformed key or input
  }
}
