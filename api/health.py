"""The liveness probe, the readiness probe and the metrics endpoint."""

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse

from . import metrics
from .problems import create_unavailable_error, declare_problems
from .schemas import Health
from .service import CurrentService

probe_router = APIRouter(tags=["operation"], responses=declare_problems(400))
metrics_router = APIRouter(tags=["operation"], responses=declare_problems(400, 401))


@probe_router.get("/healthz", name="health", summary="The worker is alive")
async def _check_liveness() -> Health:
    return Health(status="ok")


@probe_router.get("/readyz", name="ready", responses=declare_problems(503), summary="Every pack can answer now")
async def _check_readiness(service: CurrentService) -> Health:
    if not service.is_ready:
        raise create_unavailable_error("The worker processes are still loading their packs.")
    if service.inline_executor.is_full:
        raise create_unavailable_error("The request queue is full.")
    return Health(status="ok")


@metrics_router.get(
    "/metrics", name="read_metrics", response_class=PlainTextResponse, summary="Prometheus metrics of all workers"
)
async def _read_metrics() -> Response:
    return Response(metrics.render_metrics(), media_type=metrics.MEDIA_TYPE)
