"""Implement `argxai export`, which writes a pack's Bayesian network as a BIF file."""

from pathlib import Path
from typing import Annotated

import typer

from argxai.console.output import print_to_stderr
from argxai.schema.errors import OptionError


def export_network(
    pack: Annotated[str, typer.Argument(help="A shipped pack's name, or a pack directory.")],
    out: Annotated[Path, typer.Option(help="The .bif file to write.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Write the pack's Bayesian network as a BIF file, at full precision."""
    from argxai.families.bayes.conversion import add_hypothesis_variable, build_bif_names, to_bif
    from argxai.families.bayes.model import BayesModel
    from argxai.io.atomic import translate_write_errors, write_file
    from argxai.pack import load_pack

    if out.suffix.lower() != ".bif":
        raise OptionError(f"--out must be a BIF file, got {out.name}.", field="out", cure="End the name with .bif.")
    loaded_pack = load_pack(pack)
    if not isinstance(loaded_pack.model, BayesModel):
        raise OptionError(f"Pack '{loaded_pack.spec.id}' has no Bayesian network to export.", field="pack")
    network = add_hypothesis_variable(loaded_pack.model.network, loaded_pack.spec)
    content = to_bif(network, loaded_pack.spec.id).encode()
    with translate_write_errors(out, OptionError, "out"):
        if out.is_file() and not overwrite and out.read_bytes() != content:
            raise OptionError(
                f"The output file {out} already exists.",
                field="out",
                cure="Set --out to a different path, or pass --overwrite.",
            )
    write_file(out, content)
    variable_names, state_names = build_bif_names(network)
    rename_notes = {
        f"'{original_name}' as '{bif_name}'"
        for name_mapping in (variable_names, *state_names.values())
        for original_name, bif_name in name_mapping.items()
        if original_name != bif_name
    }
    if rename_notes:
        print_to_stderr(f"Names that BIF cannot represent were written differently: {', '.join(sorted(rename_notes))}.")
