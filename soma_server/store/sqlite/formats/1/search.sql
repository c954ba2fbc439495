-- Both partial, so that plain work weighs on neither.
CREATE INDEX envelopes_delegated ON envelopes (seq) WHERE parent_id IS NOT NULL;
CREATE INDEX evidence_breaches ON evidence (agent) WHERE rule IS NOT NULL;
