-- For work that another hub executes: 'sent' or 'refused', of the sender's latest payment.
ALTER TABLE payments ADD COLUMN offer_state TEXT NOT NULL DEFAULT '';
