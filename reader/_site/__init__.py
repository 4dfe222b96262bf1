"""One documentation site as a whole: its map, and research on it with no search engine."""
