"""The structure of a document's Markdown, and its conversion to other formats."""
