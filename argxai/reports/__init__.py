"""An explanation as a document: text, JSON, Markdown, HTML, or its graph in another tool's format."""
