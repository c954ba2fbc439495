-- Format 1 told the state of an offer only in the text of its reason.
UPDATE payments SET offer_state = 'sent', doubts = 1
WHERE reason = 'a payment is on its way to its hub';
UPDATE payments SET offer_state = 'refused' WHERE reason LIKE 'its hub refused the payment%';

-- Format 1 counts every refusal of a settlement as a failure, though some follow a transfer. It
-- keeps neither their authorisation nor their hash, so only the operator can resolve them.
UPDATE payments
SET state = 'pending', doubts = 1, reason = reason || ', so the operator must resolve it from the chain'
WHERE state = 'failed' AND reason <> '' AND reason NOT LIKE '% %' AND reason NOT IN (
    'asset_not_deployed_contract',
    'eip6492_factory_not_allowed',
    'insufficient_funds',
    'invalid_exact_evm_eip3009_not_supported',
    'invalid_exact_evm_failed_to_get_asset_info',
    'invalid_exact_evm_failed_to_get_network_config',
    'invalid_exact_evm_failed_to_verify_signature',
    'invalid_exact_evm_insufficient_balance',
    'invalid_exact_evm_payload_authorization_valid_after',
    'invalid_exact_evm_payload_authorization_valid_before',
    'invalid_exact_evm_payload_authorization_value_mismatch',
    'invalid_exact_evm_payload_recipient_mismatch',
    'invalid_exact_evm_payload_signature',
    'invalid_exact_evm_payload_undeployed_smart_wallet',
    'invalid_exact_evm_token_name_mismatch',
    'invalid_exact_evm_token_version_mismatch',
    'invalid_exact_evm_transaction_simulation_failed',
    'invalid_network',
    'invalid_scheme',
    'missing_eip712_domain',
    'network_mismatch',
    'smart_wallet_deployment_failed',
    'unexpected_verify_error',
    'unsupported_scheme'
);
