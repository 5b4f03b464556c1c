"""List the commands of `argxai`."""

from collections.abc import Iterator

from argxai.cli.dialogue import create_move_command
from argxai.cli.groups import CommandSource, LazyGroup
from argxai.registry import MOVES

_CASE_COMMANDS = {"explain": "argxai.cli.explain:COMMAND", "predict": "argxai.cli.predict:COMMAND"}
_OTHER_COMMANDS = {
    "packs": "argxai.cli.packs:describe_packs",
    "verify": "argxai.cli.verify:COMMAND",
    "serve": "argxai.cli.serve:serve_api",
    "batch": "argxai.cli.batch:COMMAND",
    "cohort": "argxai.cli.cohort:COMMAND",
    "import": "argxai.cli.import_network:import_network",
    "export": "argxai.cli.export:export_network",
    "learn": "argxai.cli.learn:learn_network",
    "evaluate": "argxai.cli.evaluate:evaluate_pack",
    "train": "argxai.cli.train:GROUP",
    "references": "argxai.training.series.commands:build_reference_index",
    "templates": "argxai.cli.templates:app",
    "study": "argxai.cli.study:app",
    "embeddings": "argxai.cli.embeddings:app",
    "label-reports": "argxai.training.hsdreport.label_command:label_reports",
    "solve": "argxai.cli.solve:solve_framework",
}


def _iter_commands() -> Iterator[tuple[str, CommandSource]]:
    yield from _CASE_COMMANDS.items()
    yield from ((name, create_move_command(name)) for name in MOVES.list_builtin_names())
    yield from _OTHER_COMMANDS.items()


ROOT_GROUP = LazyGroup("argxai", "Explain a diagnostic model's prediction as an argument.", _iter_commands)
