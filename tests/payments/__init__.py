"""x402 payments."""
