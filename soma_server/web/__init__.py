"""The console: static pages that use the HTTP API as any other client does."""
