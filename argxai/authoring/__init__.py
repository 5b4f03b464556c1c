"""Tools for authors of styles, templates and phrases."""
