"""Arrays to numbers. Nothing here knows about files, plans or pages. None means undefined."""
