"""The state that all routes share: the settings, the packs and the executors."""

from collections.abc import Iterable
from typing import Annotated, get_args

from fastapi import Depends, Path, Request
from fastapi.requests import HTTPConnection

from argxai.pack import Pack
from argxai.protocols import ExecutionCost
from argxai.schema.errors import OptionError, UnknownPack, suggest_name

from .cds_hooks.feedback import FeedbackFile
from .cds_hooks.tokens import TokenVerifier
from .executors import BoundedExecutor, InlineExecutor, ThreadExecutor
from .middleware import PACK_ID_KEY
from .openapi import declare_parameter_example
from .pack_loading import load_served_packs
from .process_executor import ProcessExecutor
from .settings import ServiceSettings

_COSTS_ASCENDING = get_args(ExecutionCost)


def select_execution_cost(pack: Pack, *required_costs: ExecutionCost) -> ExecutionCost:
    """Return the highest of the pack's cost and `required_costs`. Recordings always run in a process.

    Args:
        pack: Supplies the modality and the model family.
        *required_costs: The least isolation that the operation or its options need.
    """
    if pack.modality.has_recordings:
        return "process"
    return max((pack.family.cost, *required_costs), key=_COSTS_ASCENDING.index)


class ServiceState:
    """The packs and executors of one server worker."""

    def __init__(self, settings: ServiceSettings) -> None:
        """Load the packs and create the executors.

        Args:
            settings: Selects the packs, and supplies the queue limits and the JWT issuers.
        """
        self.settings = settings
        self.packs = load_served_packs(settings)
        self.inline_executor = InlineExecutor(settings.max_queue)
        self.thread_executor = ThreadExecutor(settings.max_queue)
        self.process_executor = ProcessExecutor(settings)
        self.token_verifier = TokenVerifier(settings.cds_issuers) if settings.cds_issuers else None
        feedback_path = settings.cds_feedback_file
        self.feedback_file = FeedbackFile(feedback_path, settings.max_feedback_mb) if feedback_path else None
        self.is_ready = False

    def get_pack(self, pack_id: str) -> Pack:
        """Return a served pack. `pack_id` is never interpreted as a path.

        Args:
            pack_id: The pack's id, in any letter case.

        Raises:
            UnknownPack: If no such pack is served.
        """
        if pack := self.packs.get(pack_id):
            return pack
        for served_id, pack in self.packs.items():
            if served_id.lower() == pack_id.lower():
                return pack
        raise UnknownPack(f"No pack '{pack_id[:100]}' is served.", field="pack", cure=suggest_name(pack_id, self.packs))

    def get_linked_packs(self, pack: Pack, link_names: Iterable[str]) -> list[Pack]:
        """Return the served pack for each link, except where the link names its own and that is not served.

        Args:
            pack: The pack that declares the links.
            link_names: The links that a request uses. Unknown ones are left for the pack to refuse.

        Raises:
            OptionError: If a link names no pack of its own, and none with its name is served.
        """
        linked_packs = []
        for name in link_names:
            if name in pack.spec.links and name in self.packs:
                linked_packs.append(self.packs[name])
            elif name in pack.spec.links and not pack.spec.links[name].pack:
                raise OptionError(f"The linked pack '{name}' is not served.", field=name)
        return linked_packs

    def get_executor(self, cost: ExecutionCost) -> BoundedExecutor:
        """Return the executor for jobs of this cost.

        Args:
            cost: The result of `select_execution_cost`.
        """
        if cost == "inline":
            return self.inline_executor
        return self.thread_executor if cost == "thread" else self.process_executor

    def get_pack_executor(self, pack: Pack) -> BoundedExecutor:
        """Return the executor for a default explanation.

        Args:
            pack: The pack that explains the case.
        """
        return self.get_executor(select_execution_cost(pack))


def get_service(request: HTTPConnection) -> ServiceState:
    """Return the state of the application that received `request`.

    Args:
        request: Any request.
    """
    service: ServiceState = request.app.state.service
    return service


PackId = Annotated[str, Path(examples=["tloc"], openapi_examples=declare_parameter_example("tloc"))]


# Dependencies are coroutines, because FastAPI runs a synchronous function in a thread.
async def _get_current_service(request: Request) -> ServiceState:
    return get_service(request)


async def get_requested_pack(request: Request, pack: PackId) -> Pack:
    """Return the pack that the path names, and record its id for the log and the metrics.

    Args:
        request: The current request.
        pack: The `pack` path parameter.
    """
    served_pack = get_service(request).get_pack(pack)
    request.scope[PACK_ID_KEY] = served_pack.spec.id
    return served_pack


CurrentService = Annotated[ServiceState, Depends(_get_current_service)]
ServedPack = Annotated[Pack, Depends(get_requested_pack)]  # for a path with {pack}
