"""Tell the generated files of an existing pack from the user's own. Packs do not record which is which."""

import hashlib
from pathlib import Path
from typing import Any

import yaml

from argxai.io.messages import list_builtin_languages
from argxai.io.names import normalize_name

# A group counts only if its first file exists, because a name such as `weights.json` could be the user's.
_MODEL_FILE_GROUPS = (
    ("network.yaml",),
    ("model.onnx", "model.onnx.data"),
    ("estimator.json", "estimator.skops", "booster-*.ubj", "booster-*.txt"),
    ("background.jsonl", "prototypes.jsonl"),
    ("activations.npz",),
    ("references.npz", "references.npy"),
    ("references.npy.partial",),  # left by an interrupted `argxai references` of the first release
    ("references.npz.partial",),
    ("rhythm.onnx", "encoder.onnx", "decoder.onnx"),
    (
        *("murmur.onnx", "cycle.onnx", "control_base.onnx", "control_spectrogram.onnx"),
        *("weights.json", "references.json", "shapes.yaml"),
    ),
)
# SHA-256 of every released version of the `ecg` pack's rules, which training copies into a new ECG pack.
GENERATED_RULES_DIGESTS = frozenset(
    {
        "264f005582b3f2c7eac3261ac0b4fec8b57659e9d7d7ee7e7431464a3edef2b8",
        "613a05f24240e6332ff633b331c1ae06670de27dcbd1322829f6ebcf6d08ad42",
    }
)
_KINDS_WITH_BUILTIN_PHRASES = ("series", "diagramnet", "hsdreport")


def dump_yaml(data: object) -> bytes:
    """Return a document in the YAML layout of generated files.

    Args:
        data: JSON-compatible data.
    """
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120).encode()


def list_generated_files(pack_directory: Path) -> set[str]:
    """Return the relative POSIX paths of the files, other than `pack.yaml`, that a command generated.

    Args:
        pack_directory: A pack of any built-in family. It may be absent or invalid.
    """
    rule_names = {"rules.yaml"} if _has_generated_rules(pack_directory) else set()
    return list_model_files(pack_directory) | _list_generated_phrases(pack_directory) | rule_names


def list_model_files(pack_directory: Path) -> set[str]:
    """Return the names of the generated models and training data, including those left by an earlier pack.

    Args:
        pack_directory: A pack of any built-in family. It may be absent or invalid.
    """
    groups = (group for group in _MODEL_FILE_GROUPS if (pack_directory / group[0]).is_file())
    return {
        path.name for group in groups for pattern in group for path in pack_directory.glob(pattern) if path.is_file()
    }


def has_user_rules(pack_directory: Path) -> bool:
    """Return whether the pack has a `rules.yaml` that the user wrote or edited.

    Args:
        pack_directory: The pack, which may be absent.
    """
    return (pack_directory / "rules.yaml").exists(follow_symlinks=False) and not _has_generated_rules(pack_directory)


def _has_generated_rules(pack_directory: Path) -> bool:
    path = pack_directory / "rules.yaml"
    is_regular_file = path.is_file(follow_symlinks=False)
    return is_regular_file and hashlib.sha256(path.read_bytes()).hexdigest() in GENERATED_RULES_DIGESTS


def _list_generated_phrases(pack_directory: Path) -> set[str]:
    """Return the phrase files that have the generated layout and that the user neither wrote nor translated."""
    try:
        spec = yaml.safe_load((pack_directory / "pack.yaml").read_bytes())
        documents = {
            lang: _read_generated_document(pack_directory / f"phrases/{lang}.yaml") for lang in list_builtin_languages()
        }
        return {
            f"phrases/{lang}.yaml"
            for lang, document in documents.items()
            if document is not None
            and (
                spec["model"]["kind"] in _KINDS_WITH_BUILTIN_PHRASES
                or _has_default_names(document, documents["en"] or {}, spec)
            )
        }
    except OSError, yaml.YAMLError, LookupError, TypeError, AttributeError:  # malformed: keep the phrases
        return set()


def _read_generated_document(path: Path) -> Any:
    if not path.is_file(follow_symlinks=False):
        return None
    document = yaml.safe_load(content := path.read_bytes())
    return document if dump_yaml(document) == content else None


def _has_default_names(phrases: Any, english_phrases: Any, spec: Any) -> bool:
    findings = phrases.get("findings", {})
    if "title" in phrases and findings.keys() == {finding["id"] for finding in spec["findings"]}:
        # From `import`, `learn` or `train mlp`, which name a finding alike in every language.
        english_names = {key: entry.get("name", key) for key, entry in english_phrases.get("findings", {}).items()}
        return phrases.keys() <= {"title", "hypotheses", "findings"} and all(
            normalize_name(entry.get("name", key)) in map(normalize_name, (key, english_names.get(key, key)))
            for key, entry in findings.items()
        )
    # From `wrap`, which names only bare codes: "class 1", "diabetes (true)", "column 3".
    return phrases.keys() <= {"hypotheses", "findings"} and all(
        entry.keys() == {"name"} and entry["name"].endswith((f" {key}", f" ({key})"))
        for key, entry in (phrases.get("hypotheses", {}) | findings).items()
    )
