"""Cases that consist of findings alone: a mapping, a JSON or YAML file, or a row of a table."""

from argxai.protocols import Modality

MODALITY = Modality(
    read_recordings=None,
    media_types={".json": "application/json", ".yaml": "application/yaml", ".yml": "application/yaml"},
    template_family="findings",
)
