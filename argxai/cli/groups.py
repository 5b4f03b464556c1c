"""Define commands and groups that are imported and built on first use, which keeps the cold start short."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, cast, override

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_command

from argxai.cli.parameters import Parameter
from argxai.console.output import print_to_stderr
from argxai.schema.errors import PackError

type CommandSource = Callable[..., None] | typer.Typer | GeneratedCommand | LazyGroup | str
"""What a command is built from, or its import path in the form `package.module:name`."""


@dataclass(frozen=True)
class GeneratedCommand:
    """A command function with further parameters, whose values it reads from `typer.Context.params`.

    Attributes:
        function: A Typer command function.
        build_parameters: Returns the further parameters.
        build_plugin_parameters: Takes the flags so far, and returns the parameters that plug-ins add. It is called only
            for `--help` or an unknown flag, so that other invocations import no plug-in that their pack does not use.
        get_help: Returns the help text, which is otherwise the docstring of `function`.
    """

    function: Callable[..., None]
    build_parameters: Callable[[], list[Parameter]]
    build_plugin_parameters: Callable[[set[str]], list[Parameter]] | None = None
    get_help: Callable[[], str] | None = None


class _ExtendedCommand(TyperCommand):
    """The command object of a `GeneratedCommand`."""

    def __init__(self, name: str, source: GeneratedCommand) -> None:
        base_command = _build_command(name, source.function)
        run_function = cast(Callable[..., None], base_command.callback)
        super().__init__(
            name,
            callback=lambda **values: run_function(
                **{key: values[key] for parameter in base_command.params if (key := parameter.name)}
            ),
            params=[*base_command.params, *source.build_parameters()],
            help=_get_help(source),
        )
        self._build_plugin_parameters = source.build_plugin_parameters

    @override
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        known_flags = {flag for parameter in self.params for flag in (*parameter.opts, *parameter.secondary_opts)}
        passed_flags = {argument.partition("=")[0] for argument in args if argument.startswith("--")}
        if self._build_plugin_parameters and not passed_flags <= known_flags:
            self.params += self._build_plugin_parameters(known_flags | {"--help"})
            self._build_plugin_parameters = None
        return super().parse_args(ctx, args)


class _LazyCommands(Mapping[str, TyperCommand | TyperGroup]):
    """Commands by name. A lookup stops at the first source of that name, and builds only that command."""

    def __init__(self, iter_sources: Callable[[], Iterator[tuple[str, CommandSource]]]) -> None:
        self._iter_sources = iter_sources

    def __getitem__(self, name: str) -> TyperCommand | TyperGroup:
        for source_name, source in self._iter_sources():
            if source_name == name:
                return _build_command(name, _resolve_source(name, source))
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(dict(self._iter_sources()))

    def __len__(self) -> int:
        return len(dict(self._iter_sources()))


class LazyGroup(TyperGroup):
    """A command group that builds only the invoked command, and none for `--help`."""

    def __init__(
        self, name: str, summary: str, iter_sources: Callable[[], Iterator[tuple[str, CommandSource]]]
    ) -> None:
        """Create the group.

        Args:
            name: The group's name.
            summary: The group's help text.
            iter_sources: Yields the name and source of each command, in the order of `--help`.
        """
        super().__init__(name=name, help=summary, no_args_is_help=True)
        self.commands = cast(Any, _LazyCommands(iter_sources))
        self._iter_sources = iter_sources

    @override
    def list_commands(self, ctx: Any) -> list[str]:
        return list(self.commands)

    @override
    def format_help(self, ctx: Any, formatter: Any) -> None:
        listing = TyperGroup(name=self.name, help=self.help)
        for name, source in self._iter_sources():
            try:
                if name in listing.commands:
                    print_to_stderr(f"Warning: Command '{name}' is defined twice, and only the first is available.")
                else:
                    listing.add_command(TyperCommand(name, help=_get_help(_resolve_source(name, source))))
            except PackError as error:
                print_to_stderr(f"Warning: {error}")
        listing.format_help(ctx, formatter)


def _resolve_source(name: str, source: CommandSource) -> CommandSource:
    if not isinstance(source, str):
        return source
    try:
        return cast(CommandSource, resolve_name(source))
    except Exception as error:  # Importing a plug-in's command can raise anything.
        raise PackError(f"Command '{name}' ({source}) failed to load: {type(error).__name__}: {error}") from error


def _get_help(source: CommandSource) -> str | None:
    match source:
        case LazyGroup():
            return source.help
        case typer.Typer():
            return source.info.help
        case GeneratedCommand():
            return source.get_help() if source.get_help else inspect.getdoc(source.function)
    return inspect.getdoc(source)


def _build_command(name: str, source: CommandSource) -> TyperCommand | TyperGroup:
    if isinstance(source, LazyGroup):
        return source
    if isinstance(source, GeneratedCommand):
        return _ExtendedCommand(name, source)
    app = typer.Typer(add_completion=False)
    if isinstance(source, typer.Typer):
        app.add_typer(source, name=name)
        return cast(TyperGroup, cast(TyperGroup, get_command(app)).commands[name])
    app.command(name)(cast(Callable[..., None], source))
    return cast(TyperCommand, get_command(app))
