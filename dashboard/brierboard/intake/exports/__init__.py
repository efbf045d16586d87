"""What Fatebook's exports, a harness's samples and our own ledgers need beyond their presets."""
