"""OpenTelemetry spans, which are made from the history."""
