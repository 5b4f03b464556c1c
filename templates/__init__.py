"""The shipped styles and Jinja templates."""
