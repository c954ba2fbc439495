"""One spending limit for a tree of delegations, and the record of what was used."""
