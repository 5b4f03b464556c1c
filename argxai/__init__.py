"""argxai explains a diagnostic model's prediction as an argument that a clinician can check and contest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from argxai.schema.errors import (
    ArgxaiError,
    CaseError,
    ImpossibleCase,
    LimitError,
    MissingExtra,
    OptionError,
    PackError,
    TemplateError,
    UnknownPack,
    VersionMismatch,
)

if TYPE_CHECKING:
    from argxai.audit.replay import verify
    from argxai.pack import Pack, load_explanation, load_pack
    from argxai.packs.loading import shipped_packs
    from argxai.schema.explanation import Explanation, Prediction
    from argxai.schema.request import Challenge
    from argxai.wrapping import wrap

__all__ = [
    "ArgxaiError",
    "CaseError",
    "Challenge",
    "Explanation",
    "ImpossibleCase",
    "LimitError",
    "MissingExtra",
    "OptionError",
    "Pack",
    "PackError",
    "Prediction",
    "TemplateError",
    "UnknownPack",
    "VersionMismatch",
    "load_explanation",
    "load_pack",
    "shipped_packs",
    "verify",
    "wrap",
]

# Imported on first use, so that each command starts with only what it needs.
_LAZY_EXPORT_MODULES = {
    "Challenge": "schema.request",
    "Explanation": "schema.explanation",
    "Pack": "pack",
    "Prediction": "schema.explanation",
    "load_explanation": "pack",
    "load_pack": "pack",
    "shipped_packs": "packs.loading",
    "verify": "audit.replay",
    "wrap": "wrapping",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_EXPORT_MODULES:
        raise AttributeError(f"module 'argxai' has no attribute '{name}'")
    return getattr(import_module(f"argxai.{_LAZY_EXPORT_MODULES[name]}"), name)
