"""What a facilitator's reason for a refusal says about whether money has moved.

The codes are those of the x402 package and of the x402 specification. Any other code may follow a
transfer. `transaction_failed`, for one, also stands for an error just after a broadcast.
"""

import re

CODE = re.compile(r"[a-z][a-z0-9_]{0,99}")
STILL_MINING = "settlement_pending"

# The authorisation cannot pay, and the request moved no money.
FINAL = frozenset(
    {
        "asset_not_deployed_contract",
        "eip6492_factory_not_allowed",
        "insufficient_funds",
        "invalid_exact_evm_insufficient_balance",
        "invalid_exact_evm_payload_authorization_valid_before",
        "invalid_exact_evm_payload_authorization_value_mismatch",
        "invalid_exact_evm_payload_recipient_mismatch",
        "invalid_exact_evm_payload_signature",
        "invalid_exact_evm_payload_undeployed_smart_wallet",
        "invalid_exact_evm_token_name_mismatch",
        "invalid_exact_evm_token_version_mismatch",
        "invalid_network",
        "invalid_scheme",
        "missing_eip712_domain",
        "network_mismatch",
        "unsupported_scheme",
    }
)
# The facilitator could not check the authorisation, usually because its node is down.
UNCHECKED = frozenset({"invalid_exact_evm_failed_to_verify_signature", "unexpected_verify_error"})
# The request moved no money, and a later one may succeed.
TRANSIENT = UNCHECKED | {
    "invalid_exact_evm_eip3009_not_supported",
    "invalid_exact_evm_failed_to_get_asset_info",
    "invalid_exact_evm_failed_to_get_network_config",
    "invalid_exact_evm_payload_authorization_valid_after",
    "invalid_exact_evm_transaction_simulation_failed",
    "smart_wallet_deployment_failed",
}


def may_have_paid(reason: str) -> bool:
    """Returns whether money may have moved although a settlement failed for this reason.

    A reason that is a sentence, not a code, is the hub's own. The hub writes one only when it knows
    that nothing moved.
    """
    return bool(CODE.fullmatch(reason)) and reason not in FINAL | TRANSIENT


def is_nonce_used(reason: str) -> bool:
    """Returns whether a reason says that the authorisation's nonce is already used.

    Both a transfer and the payer's cancellation use up a nonce, and no code tells which it was.
    """
    return "nonce" in reason and "used" in reason
