"""Signature vectors for other implementers, signed with a key whose seed is public."""

from base64 import b64encode
from typing import Any

from soma.canonical import canonical_bytes
from soma.signing import Key
from soma.wire import jsontext

KEY = Key(bytes(range(32)))
BASE = {"id": "vector", "created_at": 1800000000.5, "goal": "ship 1.4", "task": "review the diff"}

SIGNED: dict[str, dict[str, Any]] = {
    "defaults_left_out": {},
    "nulls_and_an_empty_mandate": {"price_usdc": None, "mandate": {"rules": [], "max_calls": None}},
    "zero_is_not_absence": {"price_usdc": 0, "ttl_s": 0, "mandate": {"max_cost_usd": 0}},
    "whole_numbers_spelt_as_fractions": {"ttl_s": 60.0, "token_budget": 800.0},
    "escapes": {"task": 'tab\t "quote" back\\slash \x00 \x1f \x7f \u2028'},
    "key_order_is_utf16": {"input": {"\uff21": 1, "\U0001f680": 2, "Zürich": 3, "a": None}},
    "small_and_large_numbers": {"input": [1.0, 0.000001, 1e-7, 1e21, -0.0, 9007199254740991]},
    "when_it_runs": {"to": "a", "priority": -5, "not_before": 1800000600.25, "order_key": "Zürich"},
    "priority_zero_is_signed": {"priority": 0, "not_before": 0},
    "unknown_member": {"region": "eu"},
    "every_member": {
        "to": "Reviewer",
        "sender": "lead",
        "capability": ["review", "audit"],
        "token_budget": 800,
        "context_query": "release notes",
        "cold_refs": ["sha256:" + "0f" * 32],
        "ttl_s": 86400,
        "visibility": "shared",
        "mandate": {"max_cost_usd": 2.01, "allowed_payees": ["reviewer"], "max_depth": 2},
        "price_usdc": 0.25,
        "cost_usdc": 0.2,
        "parent_id": "parent",
        "input": {"commit": "4f2a"},
        "max_attempts": 5,
    },
}

# Edits made after signing `every_member`, and whether the signature survives them.
EDITED: dict[str, tuple[dict[str, Any], bool]] = {
    "hub_members_added": ({"status": "done", "result": [1], "claimed_by": "reviewer"}, True),
    "task_changed": ({"task": "review the diff."}, False),
    "letter_case_changed": ({"to": "reviewer"}, False),
    "mandate_removed": ({"mandate": None}, False),
    "priority_added": ({"priority": 100}, False),
    "member_added": ({"note": ""}, False),
    "signature_removed": ({"signature": None}, False),
}


def _signed(name: str) -> dict[str, Any]:
    envelope = BASE | SIGNED[name]
    return envelope | {"signature": KEY.sign(canonical_bytes(envelope)) | {"signer": "vectors"}}


def _case(name: str, envelope: dict[str, Any], verifies: bool) -> dict[str, Any]:
    return {
        "name": name,
        "verifies": verifies,
        "json": jsontext.dumps(envelope),
        "canonical": canonical_bytes(envelope).decode(),
    }


def vectors() -> dict[str, Any]:
    return {
        "seed": b64encode(KEY.seed).decode(),
        "public_key": KEY.public_key,
        "cases": [_case(name, _signed(name), True) for name in SIGNED]
        + [_case(name, _signed("every_member") | e, ok) for name, (e, ok) in EDITED.items()],
    }
