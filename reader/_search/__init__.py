"""Search, research and summaries, over the providers and the one pipeline."""
