"""Render an explanation as Markdown."""

import re

from argxai.pack import Pack
from argxai.reports.outline import build_outline
from argxai.schema.explanation import Explanation
from argxai.verbalization.locales import capitalize_first

_MARKUP_PATTERN = re.compile(
    r"""
    [\\`*_\[\]<>|~&$@\#]    # inline markup, and the opening or closing sequence of a heading
    | :(?=//) | (?<=www)\.  # autolinks
    | ^[+=-]                # a bullet list, a thematic break or a heading's underline
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ORDERED_LIST_NUMBER_PATTERN = re.compile(r"^\d+(?=[.)](?: |$))")


def escape_markdown(text: str) -> str:
    """Return `text` on one line, with Markdown syntax and autolinks escaped.

    Args:
        text: Plain text, which may come from a user.
    """
    escaped_text = _MARKUP_PATTERN.sub(r"\\\g<0>", " ".join(text.split()))
    return _ORDERED_LIST_NUMBER_PATTERN.sub(r"\g<0>\\", escaped_text)


def to_markdown(explanation: Explanation, pack: Pack) -> str:
    """Return the Markdown report, with the differential diagnosis and the findings.

    Args:
        explanation: The explanation to render.
        pack: The pack that produced the explanation.
    """
    report = build_outline(explanation, pack)
    section_titles = {name: escape_markdown(text) for name, text in report.headings.items()}
    paragraph_formats = {"alert": "> **{}**", "caveat": "*{}*"}
    blocks = [f"# {escape_markdown(report.title)}"]
    if explanation.wording.stimulus:
        blocks.append(f"*{section_titles['stimulus']}*")
    blocks += [paragraph_formats.get(role, "{}").format(escape_markdown(text)) for role, text in report.paragraphs]
    if report.differential:
        rows = [(section_titles["diagnosis"], section_titles["probability"]), ("---", "---")]
        for hypothesis in report.differential:
            rows.append((escape_markdown(capitalize_first(hypothesis.name)), hypothesis.estimate))
            rows += [(f"↳ {escape_markdown(item.name)}", item.estimate) for item in report.subtypes[hypothesis.id]]
        blocks += [
            f"## {section_titles['differential']}",
            "\n".join(f"| {name} | {estimate_text} |" for name, estimate_text in rows),
        ]
    for section, findings in (("measurements", report.measurements), ("findings", report.findings)):
        lines = [f"- {escape_markdown(f'{capitalize_first(finding.name)}: {finding.label}')}" for finding in findings]
        if lines:
            blocks += [f"## {section_titles[section]}", "\n".join(lines)]
    return "\n\n".join(blocks)
