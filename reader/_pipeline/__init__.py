"""From an address to a page, and from a page to a result."""
