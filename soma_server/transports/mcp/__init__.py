"""The MCP transport. Only `server` and `stdio` load the SDK, which is large."""
