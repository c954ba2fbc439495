"""The tables of what a hub does by itself: schedules, webhooks and the export of traces."""
