"""The reader's tools, served over the Model Context Protocol."""
