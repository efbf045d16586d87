"""What Fatebook's exports and our own ledgers need beyond their presets."""
