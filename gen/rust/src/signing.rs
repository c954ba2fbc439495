//! Signs and verifies envelopes.

use crate::soma::v1::{Envelope, Signature, Visibility};
use base64::prelude::*;
use ed25519_dalek::{Signer, VerifyingKey};
use serde_json::{Value, json};
use std::time::UNIX_EPOCH;

pub use ed25519_dalek::SigningKey;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The bytes that a signature covers.
pub fn canonical(envelope: &Envelope) -> Result<Vec<u8>> {
    let mandate = envelope.mandate.as_ref().map(|mandate| {
        without_nulls(json!({
            "max_cost_usd": mandate.max_cost_usd,
            "max_calls": mandate.max_calls,
            "allowed_payees": Some(&mandate.allowed_payees).filter(|list| !list.is_empty()),
            "expires_at": mandate.expires_at,
            "rules": Some(&mandate.rules).filter(|list| !list.is_empty()),
            "max_depth": mandate.max_depth,
            "approve_over_usd": mandate.approve_over_usd,
        }))
    });
    let visibility = envelope.visibility.unwrap_or(Visibility::Private.into());
    let visibility = Visibility::try_from(visibility)?.as_str_name();
    let input: Value = serde_json::from_str(envelope.input.as_deref().unwrap_or("null"))?;
    let members = without_nulls(json!({
        "goal": envelope.goal,
        "task": envelope.task,
        "to": envelope.to.as_deref().unwrap_or("*"),
        "sender": envelope.sender.as_deref().unwrap_or("anonymous"),
        "capability": envelope.capability,
        "token_budget": envelope.token_budget.unwrap_or(2000),
        "context_query": envelope.context_query,
        "cold_refs": envelope.cold_refs,
        "ttl_s": envelope.ttl_s.unwrap_or(3600.0),
        "visibility": visibility.trim_start_matches("VISIBILITY_").to_lowercase(),
        "id": envelope.id,
        "created_at": envelope.created_at,
        "mandate": mandate.filter(|limits| *limits != json!({})),
        "price_usdc": envelope.price_usdc,
        "cost_usdc": envelope.cost_usdc,
        "parent_id": envelope.parent_id,
        "context_space": envelope.context_space,
        "input": input,
        "max_attempts": envelope.max_attempts,
        "priority": envelope.priority,
        "not_before": envelope.not_before,
        "order_key": envelope.order_key,
    }));
    Ok(serde_json_canonicalizer::to_vec(&members)?)
}

fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.retain(|_, value| !value.is_null());
    }
    object
}

/// Signs in place. It first sets the id and the time, which the hub could not add afterwards.
pub fn sign(envelope: &mut Envelope, key: &SigningKey) -> Result<()> {
    let id = format!("{:016x}", getrandom::u64()?);
    let now = UNIX_EPOCH.elapsed()?.as_secs_f64();
    envelope.id.get_or_insert(id);
    envelope.created_at.get_or_insert(now);
    envelope.signature = Some(Signature {
        algorithm: "ed25519".into(),
        signature: BASE64_STANDARD.encode(key.sign(&canonical(envelope)?).to_bytes()),
        public_key: BASE64_STANDARD.encode(key.verifying_key()),
        signer: envelope.sender().into(),
    });
    Ok(())
}

/// Whether the key that the envelope names signed it. Says nothing of whose key that is.
pub fn verify(envelope: &Envelope) -> bool {
    let check = |signature: &Signature| -> Result<()> {
        let key = VerifyingKey::try_from(&BASE64_STANDARD.decode(&signature.public_key)?[..])?;
        let made = BASE64_STANDARD.decode(&signature.signature)?[..].try_into()?;
        Ok(key.verify_strict(&canonical(envelope)?, &made)?)
    };
    let signature = envelope.signature.as_ref();
    signature.is_some_and(|signature| signature.algorithm == "ed25519" && check(signature).is_ok())
}
