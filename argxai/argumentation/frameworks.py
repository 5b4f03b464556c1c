"""Abstract argumentation frameworks, read from ASPARTIX's apx and from the trivial graph format (tgf)."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from argxai.argumentation.extensions import DEFAULT_MAX_EXTENSIONS, Extensions, Semantics, find_extensions
from argxai.io.documents import read_bytes
from argxai.schema.errors import CaseError, suggest_name

_NAME_PATTERN = r'"(?:[^"\\\n]|\\.)*"|[^\s,()%"]+'
_APX_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|%\*(?s:.*?)\*%|%.*|(?<![^\s.)])(?:#|//).*')
_APX_FACT = re.compile(
    rf"(?:arg\s*\(\s*({_NAME_PATTERN})|att\s*\(\s*(?P<source>{_NAME_PATTERN})\s*,\s*({_NAME_PATTERN}))\s*\)[\s.]*|(?P<stray>\S.*)"
)
_APX_START = re.compile(r"^\s*(arg|att)\s*\(", re.MULTILINE)
_TGF_COMMENT = re.compile(r"(?:^|\s)(?:%|//|#).*")

_ParsedFramework = tuple[
    list[str], list[tuple[str, str]], Callable[[int], int]
]  # arguments, attacks, and each attack's line


@dataclass(frozen=True, slots=True)
class AbstractFramework:
    """Argument names, and attacks as pairs of indices into `names` (Dung 1995)."""

    names: list[str]
    attacks: list[tuple[int, int]]

    def compute_extensions(self, semantics: Semantics, limit: int = DEFAULT_MAX_EXTENSIONS) -> Extensions:
        """Return the framework's extensions.

        Args:
            semantics: The type of extension to enumerate.
            limit: Maximum number of extensions to return.
        """
        argument_count = len(self.names)
        return find_extensions(
            argument_count, range(argument_count), [()] * argument_count, self.attacks, semantics, limit
        )


def read_framework(path: Path) -> AbstractFramework:
    """Return the framework stored in a file.

    Args:
        path: An apx or tgf file.

    Raises:
        CaseError: If the file cannot be read or parsed.
    """
    return parse_framework(read_bytes(path), str(path))


def parse_framework(content: bytes, file_name: str) -> AbstractFramework:
    """Return the framework in apx or tgf text. The format is detected from the suffix and the content.

    Args:
        content: UTF-8 text, with or without a byte order mark.
        file_name: The name to use in error messages.

    Raises:
        CaseError: If `content` is empty, not UTF-8 or malformed. A syntax error includes the line number.
    """
    try:
        text = "\n".join(content.decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise CaseError(f"{file_name} is not UTF-8 text.", cure="Save the file as UTF-8.") from None
    if not text.strip():
        raise CaseError(f"{file_name} is empty.")
    is_apx = file_name.lower().endswith(".apx") or _APX_START.search(text)
    names, attacks, find_line = _parse_apx(text, file_name) if is_apx else _parse_tgf(text, file_name)
    argument_indices = {argument: index for index, argument in enumerate(dict.fromkeys(names))}
    try:
        return AbstractFramework(
            list(argument_indices), [(argument_indices[source], argument_indices[target]) for source, target in attacks]
        )
    except KeyError as error:
        undeclared_name = error.args[0]
        line = find_line(next(index for index, attack in enumerate(attacks) if undeclared_name in attack))
        hint = suggest_name(undeclared_name, names) if names else None
        raise CaseError(
            f"{file_name}:{line}: The attack references undeclared argument '{undeclared_name}'.", cure=hint
        ) from None


def _parse_apx(text: str, file_name: str) -> _ParsedFramework:
    if any(marker in text for marker in "%#/"):
        text = _APX_COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    facts = _APX_FACT.findall(text)

    def find_line(group: str, match_index: int) -> int:
        start_offsets = [match.start() for match in _APX_FACT.finditer(text) if match[group]]
        return text.count("\n", 0, start_offsets[match_index]) + 1

    if invalid_fragments := [fragment for _, _, _, fragment in facts if fragment]:
        message = f"{file_name}:{find_line('stray', 0)}: Cannot read '{invalid_fragments[0][:60]}'."
        raise CaseError(message, cure="Write arg(a). or att(a,b).")
    names = [argument for argument, _, _, _ in facts if argument]
    return names, [(source, target) for _, source, target, _ in facts if source], partial(find_line, "source")


def _parse_tgf(text: str, file_name: str) -> _ParsedFramework:
    lines = text.split("\n")
    names, attacks, attack_lines = [], [], []
    # A line with only "#" separates arguments from attacks; a "#" followed by text starts a comment.
    separator_line = next((line_number for line_number, line in enumerate(lines, 1) if line.strip() == "#"), None)
    for line_number, line in enumerate(lines, 1):
        tokens = _TGF_COMMENT.sub("", line).split()
        if not tokens:
            continue
        if separator_line is None and len(tokens) > 1:
            hint = "Put a line with only # between the arguments and the attacks."
            raise CaseError(f"{file_name}:{line_number}: '{line.strip()[:60]}' may be an attack or a label.", cure=hint)
        if separator_line is None or line_number < separator_line:
            names.append(tokens[0])
        elif len(tokens) < 2:
            hint = "Write the attacker and the target, separated by a space."
            raise CaseError(f"{file_name}:{line_number}: '{line.strip()[:60]}' is not an attack.", cure=hint)
        else:
            attacks.append((tokens[0], tokens[1]))
            attack_lines.append(line_number)
    return names, attacks, attack_lines.__getitem__
