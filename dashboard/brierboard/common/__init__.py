"""Small tools that every layer may use: text, limits, caching, progress and safe output."""
