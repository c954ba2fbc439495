ALTER TABLE payments ADD COLUMN offer_state text COLLATE "C" NOT NULL DEFAULT '';
