"""Implement `argxai import`, which creates a pack from a Bayesian network file."""

from pathlib import Path
from typing import Annotated

import typer

from argxai.console.output import print_to_stdout
from argxai.console.table_options import split_comma_separated


def import_network(
    network: Annotated[Path, typer.Argument(help="A BIF, XMLBIF, NET or XDSL file.")],
    target: Annotated[
        list[str],
        typer.Option(help="The variable with a state per diagnosis. Repeat it for one binary node per disease."),
    ],
    out: Annotated[Path, typer.Option(help="The directory for the new pack.")],
    fixed: Annotated[list[str] | None, typer.Option(help="Findings that no counterfactual may change.")] = None,
    encoding: Annotated[str, typer.Option(help="The text encoding of a BIF or NET file.")] = "utf-8-sig",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a pack that is in the directory.")] = False,
) -> None:
    """Create a pack from a Bayesian network file."""
    from argxai.training.networks import importing

    spec = importing.import_network(
        network, target, out, fixed=split_comma_separated(fixed), encoding=encoding, overwrite=overwrite
    )
    print_to_stdout(f"Wrote {out}: {len(spec.hypotheses)} hypotheses ({spec.mode}) and {len(spec.findings)} findings.")
    if immutable_finding_ids := [finding.id for finding in spec.findings if not finding.mutable]:
        print_to_stdout(f"No counterfactual will change: {', '.join(immutable_finding_ids)}.")
    print_to_stdout(importing.NO_INTERVALS_LIMITATION["en"])
