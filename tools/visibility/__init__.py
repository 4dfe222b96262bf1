"""Compares the extractor's verdict on each piece of text with what Chromium paints."""
