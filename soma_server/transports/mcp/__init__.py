"""The MCP door. Only `server` and `stdio` load the SDK, which is large."""
