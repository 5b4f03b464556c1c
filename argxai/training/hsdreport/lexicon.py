"""Lexicons of abnormalities: their names in reports, and the descriptions that the model uses as queries."""

from pathlib import Path

from pydantic import Field, RootModel

from argxai.io.documents import read_document
from argxai.io.resources import get_resource_directory
from argxai.schema.base import Schema
from argxai.schema.phrases import HypothesisPhrases


class Abnormality(Schema):
    """One lexicon entry: a label's names, query texts, dependency on another label, and phrases."""

    name: str = Field(min_length=1)
    synonyms: tuple[str, ...] = ()  # upper-case synonyms are matched case-sensitively
    definition: str  # the query in training
    descriptions: tuple[str, ...] = Field(min_length=1)  # the queries at inference
    requires: str | None = None  # a label without which this one is not asserted
    aspect: str | None = None  # the property of `requires` that this describes; labels of one aspect are exclusive
    phrases: dict[str, HypothesisPhrases] = {}


Lexicon = dict[str, Abnormality]


def get_lexicon_path(name: str) -> Path:
    """Return the path of a built-in lexicon file.

    Args:
        name: The file's stem, such as "echocardiography".
    """
    return get_resource_directory("knowledge") / "lexicons" / f"{name}.yaml"


def read_lexicon(*paths: Path) -> Lexicon:
    """Return the merged entries of lexicon files, keyed by label.

    Args:
        *paths: YAML files; a later entry overrides an earlier one. The default is the paper's 12 abnormalities.
    """
    lexicon_paths = paths or (get_lexicon_path("echocardiography"),)
    return {
        label: entry for path in lexicon_paths for label, entry in read_document(path, RootModel[Lexicon]).root.items()
    }
