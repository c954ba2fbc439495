-- Batches that run at once draw their envelopes' keys from this.
CREATE SEQUENCE envelope_keys;
PERFORM setval('envelope_keys', max(seq)) FROM envelopes;

-- Fails a batch whose decisions another batch has outdated. Its hub then runs it again.
CREATE FUNCTION confirm(holds boolean) RETURNS bigint LANGUAGE plpgsql AS $function$
BEGIN
    IF holds THEN RETURN 1; END IF;
    RAISE serialization_failure USING MESSAGE = 'another batch came first, so this one runs again';
END $function$;
