"""The batch stream, which carries many calls at once over gRPC or a local socket."""
