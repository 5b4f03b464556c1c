"""Read-only routes for embeddings files, whose projections are precomputed."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from argxai.embeddings.explorer import Embeddings
from argxai.pack import Pack
from argxai.schema.case import Case
from argxai.schema.embeddings import Comparison, GroupComparisonQuery, Overview, Points, RowReport, Rows
from argxai.schema.errors import OptionError, suggest_name
from argxai.schema.explanation import Audience, Explanation

from .middleware import BODY_LIMIT_KEY
from .openapi import create_router, declare_json_body, declare_parameter_example
from .packs import LanguageQuery
from .parsing import read_json_body, reject_query_fields
from .problems import HttpProblemError
from .schemas import RequestBody
from .service import CurrentService
from .settings import ServiceSettings

router = create_router("/v1/embeddings", "embeddings")


class RowQuestion(RequestBody):
    """The id of a row, with the language and audience of its explanation."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    lang: str = Field(default="en", max_length=35)
    audience: Audience = "expert"


def load_embeddings(settings: ServiceSettings) -> dict[str, Embeddings]:
    """Return the served embeddings by file stem.

    Args:
        settings: Supplies `embeddings` and `templates`.

    Raises:
        OptionError: If two files have the same stem.
    """
    embeddings_by_name: dict[str, Embeddings] = {}
    for path in dict.fromkeys(settings.embeddings):
        if path.stem in embeddings_by_name:
            raise OptionError(f"Two embeddings files are named '{path.stem}'.", field="embeddings", cure="Rename one.")
        embeddings_by_name[path.stem] = Embeddings(path, settings.templates)
        embeddings_by_name[path.stem].precompile_templates()
    return embeddings_by_name


async def _get_requested_embeddings(
    request: Request, name: Annotated[str, Path(examples=["coma"], openapi_examples=declare_parameter_example("coma"))]
) -> Embeddings:
    embeddings_by_name: dict[str, Embeddings] = request.app.state.embeddings
    if name not in embeddings_by_name:
        hint = (
            suggest_name(name, embeddings_by_name)
            if embeddings_by_name
            else "Start the service with --show-rows --embeddings FILE."
        )
        raise HttpProblemError(404, f"No embeddings '{name[:100]}' are served.", field="name", cure=hint)
    return embeddings_by_name[name]


ServedEmbeddings = Annotated[Embeddings, Depends(_get_requested_embeddings)]


def _build_json_response(result: BaseModel) -> Response:
    return Response(result.model_dump_json(), media_type="application/json")


def _explain_case(pack: Pack, case: Case, body: RowQuestion) -> Explanation:
    return pack.explain(case, lang=body.lang, audience=body.audience)


@router.get("", name="list_embeddings", summary="The embeddings that are served, with their views")
async def _list_embeddings(request: Request, lang: LanguageQuery = "en") -> list[Overview]:
    return [embeddings.get_overview(lang) for embeddings in request.app.state.embeddings.values()]


@router.get("/{name}/rows", name="embedding_rows", response_model=Rows, summary="The rows' ids")
async def _get_rows(embeddings: ServedEmbeddings, service: CurrentService) -> Response:
    return await service.thread_executor.run_job(lambda: _build_json_response(embeddings.get_rows()))


@router.get(
    "/{name}/points", name="embedding_points", response_model=Points, summary="One layer at one epoch, projected to 2D"
)
async def _get_points(
    embeddings: ServedEmbeddings,
    service: CurrentService,
    view: Annotated[str | None, Query(description="The view's id. Default: the last view.")] = None,
    positive: Annotated[str | None, Query(description="The hypothesis that the outcomes refer to.")] = None,
) -> Response:
    return await service.thread_executor.run_job(lambda: _build_json_response(embeddings.get_points(view, positive)))


@router.post(
    "/{name}/compare",
    name="compare_groups",
    response_model=Comparison,
    summary="How two groups of rows differ",
    **declare_json_body(GroupComparisonQuery),
)
async def _compare_groups(request: Request, embeddings: ServedEmbeddings, service: CurrentService) -> Response:
    reject_query_fields(request, GroupComparisonQuery)
    request.scope[BODY_LIMIT_KEY] = service.settings.max_table_mb  # The body may list every row id.
    query = await read_json_body(request, GroupComparisonQuery)
    return await service.thread_executor.run_job(lambda: _build_json_response(embeddings.compare(query)))


@router.post(
    "/{name}/row",
    name="explain_row",
    response_model=RowReport,
    summary="One row, with its own explanation if its pack is served",
    **declare_json_body(RowQuestion),
)
async def _explain_row(request: Request, embeddings: ServedEmbeddings, service: CurrentService) -> Response:
    reject_query_fields(request, RowQuestion)
    body = await read_json_body(request, RowQuestion)
    explanation = None
    if pack := next(filter(embeddings.is_from_pack, service.packs.values()), None):
        case = await service.thread_executor.run_job(embeddings.load_case, body.id, pack)
        explanation = await service.get_pack_executor(pack).run_job(_explain_case, pack, case, body)
    return _build_json_response(embeddings.build_row_report(body.id, explanation))
