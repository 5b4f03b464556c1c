"""Prometheus metrics. Label values are route templates and served pack ids, never request data."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

from .settings import SHARED_DIRECTORY_VARIABLE

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_LATENCY_BUCKETS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

_REQUEST_COUNT = Counter("argxai_requests", "Completed requests.", ["route", "pack", "status"])
_REQUEST_LATENCY = Histogram("argxai_request_seconds", "Request latency.", ["route", "pack"], buckets=_LATENCY_BUCKETS)
WORKER_STARTS = Counter("argxai_worker_starts", "Worker starts, including restarts.")


def record_request(route: str, pack_id: str, status: int, elapsed_seconds: float) -> None:
    """Count a completed request and record its latency.

    Args:
        route: The route's path template.
        pack_id: The id of the requested pack, or an empty string.
        status: The HTTP status code.
        elapsed_seconds: The time from the start of the request to the end of the response.
    """
    _REQUEST_COUNT.labels(route, pack_id, status).inc()
    _REQUEST_LATENCY.labels(route, pack_id).observe(elapsed_seconds)


def render_metrics() -> bytes:
    """Return the metrics in Prometheus's text format, summed over all workers that share a directory."""
    if SHARED_DIRECTORY_VARIABLE not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
