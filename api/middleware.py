"""The middleware for every request: its id, the Host check, the body size limit, the access log and the metrics."""

import re
from contextvars import ContextVar
from ipaddress import ip_address
from secrets import token_hex
from time import perf_counter

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import metrics
from .executors import InlineExecutor
from .logs import log_exception, logger
from .problems import HttpProblemError, build_problem_response
from .settings import BYTES_PER_MB, ENV_PREFIX, ServiceSettings, is_loopback

# Keys of the ASGI scope.
BODY_LIMIT_KEY = "argxai.body_limit"  # in megabytes; a route may increase it before it reads the body
PACK_ID_KEY = "argxai.pack"

current_request_id: ContextVar[str] = ContextVar("request_id", default="-")

_REQUEST_ID_PATTERN = re.compile(r"[A-Za-z0-9._-]{1,64}")
_HOST_PATTERN = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[^:]+))(?::\d+)?")
_CLIENT_CLOSED_STATUS = 499
_ACCESS_LOG_FORMAT = "id=%s method=%s route=%s pack=%s status=%d ms=%.1f"


class RequestMiddleware:
    """ASGI middleware that checks, limits, logs and counts each HTTP request."""

    def __init__(self, app: ASGIApp, settings: ServiceSettings, inline_executor: InlineExecutor) -> None:
        """Wrap an application.

        Args:
            app: The inner application.
            settings: Supplies the allowed hosts and the body size limit.
            inline_executor: Its queue length determines when connections are closed for load balancing.
        """
        self._app = app
        self._inline_executor = inline_executor
        self._settings = settings
        self._allowed_hosts = {host.lower() for host in settings.allowed_hosts}
        self._should_check_host = is_loopback(settings.host) or bool(self._allowed_hosts)
        self._has_api_key = bool(settings.accepted_keys)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Handle one ASGI connection.

        Args:
            scope: The connection's scope.
            receive: Returns the next request message.
            send: Sends a response message.
        """
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start_time, status, headers = perf_counter(), 0, Headers(scope=scope)
        provided_id = headers.get("x-request-id", "")
        request_id = provided_id if _REQUEST_ID_PATTERN.fullmatch(provided_id) else token_hex(8)
        current_request_id.set(request_id)
        scope[BODY_LIMIT_KEY] = self._settings.max_body_mb

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, response_headers = message["status"], MutableHeaders(scope=message)
                response_headers.append("x-request-id", request_id)
                response_headers.setdefault("x-content-type-options", "nosniff")
                response_headers.setdefault("cache-control", "no-cache" if "etag" in response_headers else "no-store")
                if self._settings.workers > 1 and self._inline_executor.should_close_connection():
                    response_headers.append("connection", "close")
            await send(message)

        try:
            access_error = self._find_access_error(scope, headers)
            app = self._app if access_error is None else build_problem_response(access_error)
            await app(scope, _limit_body_size(scope, headers, receive), send_with_headers)
        except ClientDisconnect:
            status = _CLIENT_CLOSED_STATUS
        except Exception as error:  # The server would log the message, which may quote patient data.
            log_exception(request_id, error)
            if not status:
                hint = f"Report request id {request_id}, under which the log has the traceback."
                response = build_problem_response(HttpProblemError(500, "Internal server error.", cure=hint))
                await response(scope, receive, send_with_headers)
        finally:
            elapsed_seconds, pack_id = perf_counter() - start_time, scope.get(PACK_ID_KEY, "")
            route = getattr(scope.get("route"), "path", None) or "other"
            metrics.record_request(route, pack_id, status, elapsed_seconds)
            logger.info(
                _ACCESS_LOG_FORMAT, request_id, scope["method"], route, pack_id or "-", status, elapsed_seconds * 1000
            )

    def _find_access_error(self, scope: Scope, headers: Headers) -> HttpProblemError | None:
        # `argxai serve` rejects this configuration at startup, but another ASGI server does not.
        if not self._has_api_key and _is_external_interface(scope):
            message = "No API key is set, so only loopback addresses are served."
            return HttpProblemError(403, message, cure=f"Set {ENV_PREFIX}API_KEY.")
        if not self._should_check_host:
            return None
        # Prevents DNS rebinding: a page can resolve its own name to 127.0.0.1, but cannot change the Host header.
        match = _HOST_PATTERN.fullmatch(headers.get("host", "").lower())
        if match and (is_loopback(host := match["ipv6"] or match["name"]) or host in self._allowed_hosts):
            return None
        hint = f"Use localhost, or add the name to {ENV_PREFIX}ALLOWED_HOSTS."
        return HttpProblemError(400, "The Host header is not an allowed host name.", field="Host", cure=hint)


def _is_external_interface(scope: Scope) -> bool:
    try:
        return not ip_address((scope.get("server") or ("",))[0]).is_loopback
    except ValueError:  # a Unix socket
        return False


def _limit_body_size(scope: Scope, headers: Headers, receive: Receive) -> Receive:
    declared_size, received_size = int(headers.get("content-length", 0)), 0

    def check_size(size: int) -> None:
        if size > scope[BODY_LIMIT_KEY] * BYTES_PER_MB:
            message = f"The body is larger than {scope[BODY_LIMIT_KEY]:g} MB."
            raise HttpProblemError(413, message, field="body", cure="Send a smaller body.")

    async def receive_within_limit() -> Message:
        nonlocal received_size
        check_size(declared_size)
        message = await receive()
        received_size += len(message.get("body", b""))
        check_size(received_size)
        return message

    return receive_within_limit
