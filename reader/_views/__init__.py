"""A `Page` in, a `Result` out: slices, sections, passages, matches, outlines and changes. No network."""
