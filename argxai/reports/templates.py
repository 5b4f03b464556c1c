"""Load the Jinja templates of the HTML formats, which escape every value."""

from functools import cache

import jinja2

from argxai.verbalization.locales import capitalize_first


@cache
def load_html_template(file_name: str) -> jinja2.Template:
    """Return a compiled template.

    Args:
        file_name: The name of a file in this package.
    """
    loader = jinja2.PackageLoader("argxai.reports", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["capital"] = capitalize_first
    return environment.get_template(file_name)
