"""The HTTP transport. MCP, A2A and the console are served on it too."""
