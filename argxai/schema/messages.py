"""The message catalogue of one language: the short strings of figures, cards, generated packs and the workbench."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from argxai.schema.errors import TemplateError, suggest_name

PLACEHOLDER_PATTERN = re.compile(r"\{(\w+)\}")


def fill_placeholders(pattern: str, /, **values: object) -> str:
    """Return `pattern` with `{name}` placeholders replaced. Unlike `str.format`, this accesses no attributes.

    Args:
        pattern: The text. Unknown placeholders and other braces are left unchanged.
        **values: Replacement values by placeholder name, converted with `str`.
    """
    return PLACEHOLDER_PATTERN.sub(lambda match: str(values.get(match[1], match[0])), pattern)


class Messages(NamedTuple):
    """The merged `<language>/messages.yaml` files of one language. Messages are plain text, which callers escape.

    Attributes:
        lang: Language code, such as `en`.
        texts: Each message by its dotted key, such as `map.title`. Untranslated keys have their English text.
    """

    lang: str
    texts: Mapping[str, str]

    def format(self, key: str, /, **values: object) -> str:
        """Return a message with its `{name}` placeholders replaced.

        Args:
            key: The dotted key, such as `ecg.recorded`.
            **values: Replacement values by placeholder name.

        Raises:
            TemplateError: If no catalogue has `key`.
        """
        if key not in self.texts:
            hint = suggest_name(key, [known_key for known_key in self.texts if known_key[:1] == key[:1]])
            raise TemplateError(f"No messages.yaml of language '{self.lang}' or 'en' has the key '{key}'.", cure=hint)
        return fill_placeholders(self.texts[key], **values)

    def get_section(self, name: str) -> dict[str, str]:
        """Return the messages under one key, by their key relative to it.

        Args:
            name: The key of a mapping, such as `workbench`.
        """
        prefix = f"{name}."
        return {key.removeprefix(prefix): text for key, text in self.texts.items() if key.startswith(prefix)}
