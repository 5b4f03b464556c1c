"""Implement `argxai packs`, which lists the shipped packs or describes one pack."""

from typing import Annotated, Literal

import typer

from argxai.console.output import print_to_stdout


def describe_packs(
    pack: Annotated[str | None, typer.Argument(help="A shipped pack's name, or a pack's directory.")] = None,
    lang: str = "en",
    format: Literal["text", "json"] = "text",
) -> None:
    """List the shipped packs, or show one pack's hypotheses, findings, styles, examples and card."""
    from argxai.pack import load_pack
    from argxai.packs.loading import shipped_packs

    if pack is None:
        print_to_stdout("\n".join(shipped_packs()))
        return
    pack_description = load_pack(pack).describe(lang)
    lines = [
        f"{pack_description.id}: {pack_description.title}",
        pack_description.card.intended_use,
        *(f"- {limit}" for limit in pack_description.card.limits),
        "\nHypotheses",
        *(
            f"{'  ' if item is hypothesis else '    '}{item.id}: {item.name}"
            for hypothesis in pack_description.hypotheses
            for item in (hypothesis, *hypothesis.subtypes)
        ),
        "\nFindings",
        *(
            (
                f"  {finding.id} ({' | '.join(finding.states) or finding.unit or 'number'}): "
                f"{finding.definition or finding.name}"
            )
            for finding in pack_description.findings
        ),
        "\nStyles",
        *(f"  {name}: {description}" for name, description in pack_description.styles.items()),
        *(["\nExamples, which can be named as a CASE"] if pack_description.examples else []),
        *(f"  {example.id}: {', '.join(example.files) or example.title}" for example in pack_description.examples),
    ]
    print_to_stdout(pack_description.model_dump_json() if format == "json" else "\n".join(lines))
