"""Implement `argxai serve`, which starts the HTTP server."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from argxai.schema.errors import OptionError


def serve_api(
    host: Annotated[
        str | None, typer.Option(help="Off loopback, ARGXAI_API_KEY must be set.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, show_default="8000")] = None,
    pack: Annotated[
        list[str] | None, typer.Option(metavar="DIR", help="A pack to serve beside the built-in ones. Repeat for more.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PACK", help="Serve this name or directory in place of the shipped packs. Repeat for more."
        ),
    ] = None,
    templates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Styles, templates and phrases that override the built-in ones.")
    ] = None,
    references: Annotated[
        list[str] | None, typer.Option(metavar="PACK=DIR", help="A directory of reference recordings for one pack.")
    ] = None,
    embeddings: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A file from `argxai embeddings build`. Repeat for more.")
    ] = None,
    show_rows: Annotated[
        bool, typer.Option("--show-rows", help="Let callers see patients: embeddings, and the rows that a pack holds.")
    ] = False,
    workers: Annotated[int | None, typer.Option(min=1, help="Worker processes.", show_default="2")] = None,
) -> None:
    """Serve the REST API and the workbench. Further settings come from ARGXAI_* environment variables."""
    if any("=" not in entry for entry in references or ()):
        raise OptionError(
            "Each value of --references must include a pack name.", field="references", cure="Use the format PACK=DIR."
        )
    options = {
        "host": host,
        "port": port,
        "packs": pack,
        "only": only,
        "templates": templates,
        "references": dict(entry.split("=", 1) for entry in references or ()),
        "embeddings": embeddings,
        "show_rows": show_rows,
        "workers": workers,
    }
    import_module("argxai.api.server").run_server(**{name: value for name, value in options.items() if value})
