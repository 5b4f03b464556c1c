"""Receive JSON bodies that may hold a FHIR Bundle. Those are larger than other bodies, and slower to read."""

from collections.abc import Callable

from fastapi import Request

from argxai.io.case_files import may_hold_bundle
from argxai.pack import Pack

from .middleware import BODY_LIMIT_KEY
from .parsing import read_json_bytes
from .problems import HttpProblemError
from .service import ServiceState, select_execution_cost
from .settings import BYTES_PER_MB, ServiceSettings

MAX_INLINE_BYTES = 1 << 20  # A larger body is parsed in a worker process, because parsing holds the GIL.


async def read_record_bytes(request: Request, settings: ServiceSettings) -> bytes:
    """Return the unparsed JSON body, within `max_bundle_mb` if it holds FHIR resources and else within `max_body_mb`.

    Args:
        request: A request whose body has not been read.
        settings: Supplies the limits.

    Raises:
        HttpProblemError: If the body exceeds its limit (413).
    """
    request.scope[BODY_LIMIT_KEY] = max(settings.max_bundle_mb, settings.max_body_mb)
    content = await read_json_bytes(request)
    if len(content) > settings.max_body_mb * BYTES_PER_MB and not may_hold_bundle(content):
        message = f"The body is larger than {settings.max_body_mb:g} MB."
        raise HttpProblemError(413, message, field="body", cure="Send a smaller body.")
    return content


async def run_record_job[*Arguments, Result](
    service: ServiceState,
    job: Callable[[Pack, bytes, *Arguments], Result],
    pack: Pack,
    content: bytes,
    *arguments: *Arguments,
) -> Result:
    """Return `job(pack, content, *arguments)`, computed off the event loop.

    Args:
        service: Supplies the executors.
        job: Parses `content`. It must be picklable.
        pack: The pack that explains the case.
        content: The result of `read_record_bytes`.
        *arguments: Further arguments of `job`.
    """
    cost = select_execution_cost(pack, "process" if len(content) > MAX_INLINE_BYTES else "thread")
    return await service.get_executor(cost).run_job(job, pack, content, *arguments)
