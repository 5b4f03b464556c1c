"""Write a pack directory atomically."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from argxai.io.atomic import FileContents, replace_directory, translate_write_errors
from argxai.packs.generated_files import dump_yaml, list_generated_files
from argxai.schema.errors import PackError
from argxai.schema.phrases import Phrases
from argxai.schema.spec import PackSpec


def check_destination(output_directory: Path, overwrite: bool = False) -> None:
    """Check that the destination is absent, empty, or a pack that may be replaced.

    Args:
        output_directory: The pack's destination.
        overwrite: Whether an existing pack may be replaced.

    Raises:
        PackError: If it exists with other contents, or holds a pack and `overwrite` is false.
    """
    with translate_write_errors(output_directory, PackError, "out"):
        if not output_directory.exists() or (output_directory.is_dir() and not any(output_directory.iterdir())):
            return
    if not (output_directory / "pack.yaml").is_file():
        raise PackError(
            f"{output_directory} exists and is not a pack.", field="out", cure="Choose a new or empty directory."
        )
    if not overwrite:
        raise PackError(
            f"The output directory {output_directory} already holds a pack.",
            field="out",
            cure="Set --out to a different directory, or pass --overwrite.",
        )


def write_pack(
    output_directory: Path,
    spec: PackSpec,
    phrases: Mapping[str, Phrases],
    files: FileContents,
    overwrite: bool = False,
) -> None:
    """Write a pack. When replacing one, remove its generated files and keep the user's, such as rules.

    Args:
        output_directory: The pack's destination.
        spec: The pack's specification, which defines its hypotheses and findings.
        phrases: Phrases by language code.
        files: Further file contents by relative POSIX path.
        overwrite: Whether an existing pack may be replaced.

    Raises:
        PackError: If the destination is occupied or cannot be written.
    """
    check_destination(output_directory, overwrite)
    new_files = {
        "pack.yaml": f"format: {spec.format}\n".encode() + _to_yaml(spec),
        **{f"phrases/{lang}.yaml": _to_yaml(language_phrases) for lang, language_phrases in phrases.items()},
        **files,
    }
    with translate_write_errors(output_directory, PackError, "out"):
        obsolete_names = list_generated_files(output_directory)
    replace_directory(output_directory, new_files, obsolete_names=obsolete_names, error_type=PackError)


def _to_yaml(document: BaseModel) -> bytes:
    return dump_yaml(document.model_dump(mode="json", exclude_defaults=True))
