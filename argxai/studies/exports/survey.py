"""Define the input of the survey serializers, and their shared HTML helpers."""

import re
from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from argxai.studies.questionnaire import SurveyPage, SurveyQuestion
from argxai.studies.study import Arm, Words

# Matches HTML metacharacters, expression and piping syntax ({}, [], $), REDCap's choice separator, PHP's CSV escape
# character and a leading spreadsheet formula character.
_SPECIAL_CHARACTER_PATTERN = re.compile(r"""[&<>"{}\[\]$|\\]|^[=+@-]""")
_MEDIA_TYPES = {"png": "image/png", "wav": "audio/wav"}


class ArmSurvey(NamedTuple):
    """The pages, texts and media of one arm, independent of any survey tool."""

    arm: Arm
    texts: Words
    pages: list[SurveyPage]
    media: Mapping[str, bytes]
    media_url: str | None

    def render_html(self, question: SurveyQuestion, embed_media: bool = False) -> str:
        """Return a display question as a single line of HTML.

        Args:
            question: The display question, with its text and media file names.
            embed_media: Whether to inline the media as data URLs if `media_url` is not set.
        """
        html_parts = [render_paragraphs(question.text)]
        for file_name in question.media:
            media_type = _MEDIA_TYPES[file_name.rpartition(".")[2]]
            source_url = escape_text(f"{(self.media_url or 'media').rstrip('/')}/{file_name}")
            if embed_media and not self.media_url:
                source_url = f"data:{media_type};base64,{b64encode(self.media[file_name]).decode()}"
            if media_type.startswith("audio"):
                html_parts.append(f'<p><audio controls src="{source_url}"></audio></p>')
            else:
                html_parts.append(
                    f'<p><img src="{source_url}" alt="{escape_text(question.media_alt_text)}" '
                    'style="max-width:100%"></p>'
                )
        return "".join(html_parts)


@lru_cache(maxsize=1024)
def escape_text(text: str) -> str:
    """Return `text` on one line, escaped so that no tool interprets it as markup, an expression or a formula.

    Args:
        text: Plain text, possibly user-supplied.
    """
    return _SPECIAL_CHARACTER_PATTERN.sub(lambda match: f"&#{ord(match[0])};", " ".join(text.split()))


@lru_cache(maxsize=1024)
def render_paragraphs(text: str) -> str:
    """Return `text` as escaped HTML paragraphs on one line.

    Args:
        text: Plain text. Blank lines separate paragraphs, and other line breaks become `<br>`.
    """
    blocks = (block.strip().splitlines() for block in re.split(r"\n\s*\n", text))
    return "".join(f"<p>{'<br>'.join(map(escape_text, lines))}</p>" for lines in blocks if lines)


def append_hidden_id(html: str, question_id: str) -> str:
    """Return `html` followed by a hidden question id, so that exports with question texts as headers stay unambiguous.

    Args:
        html: The question's HTML.
        question_id: The id to append.
    """
    return f'{html}<span style="display:none"> ({question_id})</span>'
