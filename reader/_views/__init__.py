"""A `Page` in, a `Result` out: slices, sections, passages, matches, outlines and changes. No network."""

from reader._views.viewer import Viewer

__all__ = ["Viewer"]
