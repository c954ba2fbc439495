-- Format 1 kept an anchor's last error as it came, which may quote the password in its URL.
UPDATE anchors SET problem = 'its last publication failed' WHERE problem <> '';
