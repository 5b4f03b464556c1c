"""Look up modalities, model families, explainers and dialogue moves by name: built-ins first, then entry points."""

# `argxai --help` imports this module, so it imports neither `argxai.protocols` nor pydantic nor NumPy.

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from argxai.schema.errors import PackError, suggest_name

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint, EntryPoints

    from argxai.protocols import DialogueMove, Explainer, Lazy, Modality, ModelFamily

_BUILTIN_MODALITIES = {
    "audio": "argxai.modalities.audio:MODALITY",
    "ecg": "argxai.modalities.series:MODALITY",
    "findings": "argxai.modalities.findings:MODALITY",
}
_BUILTIN_FAMILIES = {
    "bayes": "argxai.families.bayes:FAMILY",
    "diagramnet": "argxai.families.diagramnet:FAMILY",
    "hsdreport": "argxai.families.hsdreport:FAMILY",
    "rules": "argxai.families.rules:FAMILY",
    "series": "argxai.families.series:FAMILY",
    "tabular": "argxai.families.tabular:FAMILY",
}
_MODEL_AGNOSTIC_EXPLAINERS = {
    "attribution": "argxai.explainers.attribution:EXPLAINER",
    "counterfactual": "argxai.explainers.counterfactual.evidence:EXPLAINER",
    "doubt": "argxai.explainers.doubt:EXPLAINER",
    "exclusion": "argxai.explainers.exclusion:EXPLAINER",
    "next_question": "argxai.explainers.next_question:EXPLAINER",
    "prototype": "argxai.explainers.prototype:EXPLAINER",
}
_BUILTIN_MOVES = {
    "why": "argxai.dialogue.why:MOVE",
    "what-if": "argxai.dialogue.revisions:WHAT_IF_MOVE",
    "challenge": "argxai.dialogue.revisions:CHALLENGE_MOVE",
    "next": "argxai.dialogue.next_question:MOVE",
    "sufficient": "argxai.dialogue.sufficiency:MOVE",
    "positions": "argxai.dialogue.positions:MOVE",
}
# A move's line in `argxai --help`. A move without one is imported for its `summary`, which slows that command.
MOVE_COMMAND_HELP = {
    "why": "Show the supporting, opposing and missing evidence for a hypothesis.",
    "what-if": "Show how changed findings would affect the verdict and the arguments.",
    "challenge": "Withdraw a finding, raise a critical question or object, and show which arguments remain accepted.",
    "next": "Suggest which findings to ask for next, and whether to stop.",
    "sufficient": "List a small set of findings that is sufficient for the verdict, and those that it depends on.",
    "positions": "List the coherent positions (extensions) of a case. An undecided case has several.",
}


@cache
def _scan_entry_points() -> EntryPoints:
    from importlib.metadata import entry_points

    return entry_points()


class Registry[Extension]:
    """The extensions of one kind. Each is imported on first use."""

    def __init__(
        self,
        type_name: str,
        setting_name: str,
        get_builtins: Callable[[], Mapping[str, Lazy[Extension]]],
        group: str = "",
        function_field: str | None = None,
    ) -> None:
        """Create a registry.

        Args:
            type_name: The name of the extensions' class in `argxai.protocols`.
            setting_name: The setting that selects an extension, for error messages.
            get_builtins: Returns argxai's own extensions by name.
            group: The entry point group of plug-ins, or an empty string if there are none.
            function_field: The field of that class that receives an entry point which is a plain function.
        """
        self._type_name = type_name
        self._setting_name = setting_name
        self._get_builtins = get_builtins
        self._group = group
        self._function_field = function_field
        self._extensions: dict[str, Extension] = {}

    @cached_property
    def _builtins(self) -> Mapping[str, Lazy[Extension]]:
        return self._get_builtins()

    @cached_property
    def _entry_points(self) -> EntryPoints:
        return _scan_entry_points().select(group=self._group)

    def list_builtin_names(self) -> list[str]:
        """Return the names of the built-in extensions, without scanning the installed plug-ins."""
        return list(self._builtins)

    def iter_builtins(self) -> Iterator[Extension]:
        """Yield each built-in extension."""
        yield from map(self._load_builtin, self._builtins)

    def iter_extensions(self, report_error: Callable[[PackError], None]) -> Iterator[Extension]:
        """Yield each built-in extension, then each plug-in. A plug-in is imported when the iteration reaches it.

        Args:
            report_error: Receives the error of a plug-in that is invalid, which is then skipped.
        """
        yield from self.iter_builtins()
        for name in self.list_names():
            if name not in self._builtins:
                try:
                    yield self.load_extension(name)
                except PackError as error:
                    report_error(error)

    def list_names(self) -> list[str]:
        """Return the names of the built-in extensions, followed by those of the installed plug-ins."""
        plugin_names = sorted(entry_point.name for entry_point in self._entry_points)
        return list(dict.fromkeys([*self._builtins, *plugin_names]))

    def load_extension(self, name: str) -> Extension:
        """Return the extension called `name`.

        Args:
            name: The name of a built-in extension or of an entry point.

        Raises:
            PackError: If no extension or several have this name, or if the plug-in is invalid.
        """
        if name in self._extensions:
            return self._extensions[name]
        plugins = {plugin.value: plugin for plugin in self._entry_points.select(name=name)}
        providers = [*(["argxai"] if name in self._builtins else []), *sorted(plugins)]
        if len(providers) > 1:
            raise PackError(
                f"{self._type_name} name '{name}' is provided by both {providers[0]} and {providers[1]}.",
                cure=f"Rename the entry point in the group {self._group}, or uninstall the plug-in.",
            )
        if not providers:
            plugin_hint = f" A plug-in must be installed, with an entry point in the group {self._group}."
            hint = suggest_name(name, self.list_names()) + (plugin_hint if self._group else "")
            raise PackError(f"Unknown {self._setting_name} '{name[:100]}'.", cure=hint)
        extension = self._load_plugin(plugins[providers[0]]) if plugins else self._load_builtin(name)
        return self._extensions.setdefault(name, extension)

    def _load_builtin(self, name: str) -> Extension:
        from argxai.protocols import resolve_lazy

        return resolve_lazy(self._builtins[name])

    def _load_plugin(self, entry_point: EntryPoint) -> Extension:
        description = f"Entry point '{entry_point.name}' ({entry_point.value}) in the group {self._group}"
        try:
            plugin = entry_point.load()
        except Exception as error:  # Importing third-party code can raise anything.
            raise PackError(f"{description} failed to load: {type(error).__name__}: {error}") from error
        extension_type: type[Extension] = resolve_name(f"argxai.protocols:{self._type_name}")
        if isinstance(plugin, extension_type):
            return plugin
        if self._function_field and callable(plugin):
            return extension_type(**{self._function_field: plugin})
        raise PackError(f"{description} must be a function or a {self._type_name}, got {type(plugin).__name__}.")


def _collect_builtin_explainers() -> dict[str, Lazy[Explainer]]:
    explainers: dict[str, Lazy[Explainer]] = {**_MODEL_AGNOSTIC_EXPLAINERS}
    for family in FAMILIES.iter_builtins():
        explainers |= family.explainers
    return explainers


MODALITIES: Registry[Modality] = Registry(
    "Modality", "input", _BUILTIN_MODALITIES.copy, "argxai.inputs", "read_recordings"
)
FAMILIES: Registry[ModelFamily] = Registry(
    "ModelFamily", "model.kind", _BUILTIN_FAMILIES.copy, "argxai.models", "load_model"
)
EXPLAINERS: Registry[Explainer] = Registry(
    "Explainer", "explainer", _collect_builtin_explainers, "argxai.explainers", "collect_evidence"
)
MOVES: Registry[DialogueMove[Any, Any]] = Registry("DialogueMove", "dialogue move", _BUILTIN_MOVES.copy)
