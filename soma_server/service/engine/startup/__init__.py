"""What a hub checks and agrees on as it opens its store."""
