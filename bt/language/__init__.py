"""From YAML text to an immutable, checked definition."""
