"""Work that crosses to or from another hub."""
