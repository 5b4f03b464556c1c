"""The application factory: routers, middleware and lifespan."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from . import batch, cases, embeddings, health, metrics, packs, problems, studies, templates
from .authentication import list_security_dependencies
from .cds_hooks import routes as cds_hooks_routes
from .fhir import routes as fhir_routes
from .logs import log_exception, logger
from .middleware import RequestMiddleware, current_request_id
from .panel import routes as panel_routes
from .service import ServiceState, select_execution_cost
from .settings import ServiceSettings, load_settings
from .workbench import messages as workbench_messages
from .workbench import routes as workbench_routes

_PROBLEM_RESPONSES = problems.declare_problems(400, 401, 404, 409, 413, 415, 422, 503)
_DESCRIPTION = """Explains a diagnostic model's prediction as an argument that a clinician can check and contest.

The service is stateless: each request contains the whole case and all previous challenges.
Errors are RFC 9457 problem documents with the invalid `field` and a hint (`cure`)."""


def create_app(settings: ServiceSettings | None = None) -> FastAPI:
    """Return the ASGI application, with every served pack loaded.

    Args:
        settings: The configuration. By default it is read from the environment.

    Raises:
        PackError: If a pack is invalid.
        OptionError: If a setting is invalid.
    """
    settings = settings or load_settings()
    app = FastAPIOffline(
        title="argxai",
        version=version("argxai"),
        description=_DESCRIPTION,
        lifespan=_manage_lifespan,
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},  # The default sends the document's URL to swagger.io.
        generate_unique_id_function=lambda route: route.name,
        # Telemetry records would contain request data.
        telemetry={"tracing": False, "metrics": False, "logs": False, "operation_spans": False},
    )
    app.state.service = ServiceState(settings)
    app.state.embeddings = embeddings.load_embeddings(settings)
    api_key_dependencies = list_security_dependencies(settings)
    for router in (
        packs.router,
        cases.create_case_router(),
        batch.router,
        fhir_routes.router,
        templates.router,
        studies.router,
        embeddings.router,
        workbench_routes.examples_router,
    ):
        app.include_router(router, dependencies=api_key_dependencies, responses=_PROBLEM_RESPONSES)
    app.include_router(cds_hooks_routes.router, dependencies=list_security_dependencies(settings, accept_jwt=True))
    app.include_router(health.probe_router)
    app.include_router(health.metrics_router, dependencies=api_key_dependencies)
    app.include_router(panel_routes.router)
    app.include_router(workbench_messages.router)  # precedes /workbench/{name}
    app.include_router(workbench_routes.router)
    problems.register_exception_handlers(app)
    app.add_middleware(RequestMiddleware, settings=settings, inline_executor=app.state.service.inline_executor)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=[origin.rstrip("/") for origin in settings.cors_origins],
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "X-API-Key", "X-Request-ID"],
            expose_headers=["*"],
        )
    return app


@asynccontextmanager
async def _manage_lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: ServiceState = app.state.service
    metrics.WORKER_STARTS.inc()
    logger.info("Serving %s", ", ".join(f"{pack_id} ({pack.version})" for pack_id, pack in service.packs.items()))
    gc.freeze()  # The packs are never freed, and a full collection that traverses them would delay a request.
    preload_task = asyncio.create_task(_preload_worker_packs(service))
    try:
        yield
    finally:
        preload_task.cancel()
        service.process_executor.close()


async def _preload_worker_packs(service: ServiceState) -> None:
    try:
        await service.process_executor.preload_packs(
            pack for pack in service.packs.values() if select_execution_cost(pack) == "process"
        )
        service.is_ready = True
    except Exception as error:
        log_exception(current_request_id.get(), error)
