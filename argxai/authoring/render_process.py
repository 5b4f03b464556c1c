"""The worker process of `isolation`. It holds no pack, no API key and no other caller's case."""

import json
import os
import resource
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

import jinja2

from argxai.verbalization.environment import TemplateEnvironment, TemplateFilters, locate_template_error
from argxai.verbalization.locales import to_sentence

MAX_MEMORY_BYTES = 400 << 20
MAX_OUTPUT_CHARACTERS = 20_000  # characters
_ALARM_TIMEOUT_SECONDS = 5  # ends a loop even if the parent has died


def _render_source(source: str, filters: TemplateFilters, contexts: Sequence[Mapping[str, object]]) -> list[str]:
    template = TemplateEnvironment(filters, jinja2.DictLoader({})).compile_template(
        source.removeprefix("\ufeff"), "source.j2"
    )
    texts, remaining_characters = [], MAX_OUTPUT_CHARACTERS
    for context in contexts:
        chunks = []
        for chunk in template.generate(context):
            if (remaining_characters := remaining_characters - len(chunk)) < 0:
                raise OverflowError(f"The output is longer than {MAX_OUTPUT_CHARACTERS:,} characters.")
            chunks.append(chunk)
        texts.append(to_sentence("".join(chunks).encode(errors="replace").decode()))  # no lone surrogates
    return texts


def serve_render_jobs(connection: Connection) -> None:
    """Apply resource limits, then render jobs until the connection closes.

    Args:
        connection: Receives pickled (source, filters, contexts) tuples, and sends JSON responses.
    """
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    connection.send_bytes(b"ready")
    while True:
        job, response = connection.recv(), object()
        signal.alarm(_ALARM_TIMEOUT_SECONDS)
        try:
            response = _render_source(*job)
        except MemoryError:
            response = {"message": "The template needs too much memory.", "line": None}
        except Exception as error:  # a template can raise anything
            _, line, message = locate_template_error(error)
            response = {"message": message[:500].encode(errors="replace").decode(), "line": line}
        signal.alarm(0)
        connection.send_bytes(json.dumps(response).encode())


if __name__ == "__main__":
    with suppress(EOFError, OSError):
        serve_render_jobs(Connection(int(sys.argv[1])))
