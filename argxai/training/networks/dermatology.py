"""Rebuild the bundled `dermatology` pack: python -m argxai.training.networks.dermatology dermatology.csv OUT.

This runs `argxai learn` with its default model, then adds aliases, groups and a model card. Phrase files in OUT are
preserved.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from argxai.io.documents import read_document
from argxai.io.resources import get_resource_directory
from argxai.io.tables.reader import TableOptions, open_table
from argxai.packs.writing import write_pack
from argxai.schema.phrases import Phrases
from argxai.schema.spec import Finding, PackSpec
from argxai.training.networks.cohort import Roles
from argxai.training.networks.importing import NETWORK_FILE
from argxai.training.networks.learning import learn_pack

DIAGNOSES = (
    "psoriasis",
    "seborrheic_dermatitis",
    "lichen_planus",
    "pityriasis_rosea",
    "chronic_dermatitis",
    "pityriasis_rubra_pilaris",
)
_COLUMN_RENAMES = {
    "munro_microabcess": "munro_microabscess",
    "inflammatory_monoluclear_inflitrate": "inflammatory_mononuclear_infiltrate",
    "Age": "age",
}
_UNOBSERVED_STATES = {"eosinophils_in_the_infiltrate": ["3"]}  # a valid grade that occurs in no row
_CLINICAL_FINDING_COUNT = 10  # they come first in the table
_HISTOLOGY_COLUMNS = slice(11, 33)

_CREDIT = [
    "Dermatology data set: Nilsel Ilter (Gazi University) and H. Altay Guvenir (Bilkent University), 1998, from the "
    "UCI Machine Learning Repository; its terms were not checked. The pack holds frequencies, and no patient's row.",
    "The phrases and definitions are model-written.",
]


def build(table: Path, out: Path) -> PackSpec:
    """Return the specification of the dermatology pack, after learning and writing it.

    Args:
        table: The UCI dermatology CSV file.
        out: The output directory. An existing pack is overwritten.
    """
    with open_table(table) as source_table, TemporaryDirectory() as temporary_directory:
        finding_ids = {
            column_name: _COLUMN_RENAMES.get(column_name, column_name.replace(" ", "_"))
            for column_name in source_table.column_names
        }
        headerless_path = Path(temporary_directory, table.name)
        learned_directory = Path(temporary_directory, "dermatology")
        headerless_path.write_text(
            "".join(",".join(map(str, row.cells.values())) + "\n" for row in source_table), encoding="utf-8"
        )
        roles = Roles(
            ["Classification"], {name: [str(code)] for code, name in enumerate(DIAGNOSES, 1)}, unseen=_UNOBSERVED_STATES
        )
        spec = learn_pack(
            headerless_path,
            roles,
            learned_directory,
            options=TableOptions(columns=tuple(finding_ids.values())),
            keep_rows=True,
            optional_groups={"histology": list(finding_ids.values())[_HISTOLOGY_COLUMNS]},
        ).spec
        network_bytes = (learned_directory / NETWORK_FILE).read_bytes()

    builtin_directory = get_resource_directory("knowledge") / "packs/dermatology"  # supplies the translated texts
    builtin_card = read_document(builtin_directory / "pack.yaml", PackSpec).card
    phrase_paths = sorted(builtin_directory.glob("phrases/*.yaml"))
    phrases_by_language = [read_document(path, Phrases).findings for path in phrase_paths]

    def annotate_finding(index: int, finding: Finding) -> Finding:
        group = "history" if not finding.mutable else "clinical" if index < _CLINICAL_FINDING_COUNT else "histology"
        aliases = tuple(
            column_name for column_name, name in _COLUMN_RENAMES.items() if name == finding.id != column_name.lower()
        )
        age_fields = {"unit": "years", "limits": (0.0, 120.0)} if finding.id == "age" else {}
        labels = {
            state: tuple(phrases[finding.id].states[state].label or state for phrases in phrases_by_language)
            for state in finding.states
        }
        return finding.model_copy(update={"group": group, "aliases": aliases, "state_aliases": labels, **age_fields})

    findings = tuple(annotate_finding(index, finding) for index, finding in enumerate(spec.findings))
    card = spec.card.model_copy(
        update={
            "intended_use": builtin_card.intended_use,
            "limits": builtin_card.limits,
            "credit": _CREDIT,
        }
    )
    spec = spec.model_copy(update={"findings": findings, "card": card})
    write_pack(out, spec, {}, {NETWORK_FILE: network_bytes}, overwrite=True)
    return spec


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(f"Cross-validated accuracy: {build(Path(sys.argv[1]), Path(sys.argv[2])).card.accuracy}")
