"""Compare the texts that two template versions generate for the same cases."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from argxai.options import ExplainOptions
from argxai.pack import Pack
from argxai.schema.case import Case
from argxai.schema.explanation import Audience


class TextDifference(NamedTuple):
    """A word-level diff of one case's text under one set of wording options."""

    case_name: str
    wording_options: ExplainOptions
    marked_text: str  # the text, with [-removed-] and {+added+} words


def diff_templates(
    old_pack: Pack,
    new_pack: Pack,
    cases: Mapping[str, Case],
    styles: list[str],
    langs: list[str],
    audiences: list[Audience],
) -> Iterator[TextDifference]:
    """Yield a difference for each case, style, language and audience whose texts differ.

    Args:
        old_pack: The pack loaded with the baseline templates.
        new_pack: The pack loaded with the changed templates.
        cases: Cases by name.
        styles: Style names. If empty, all that both versions have.
        langs: Language codes. If empty, all that both versions have.
        audiences: The audiences to compare.
    """
    old_repository, new_repository = (
        old_pack.verbalizer.repository,
        new_pack.verbalizer.repository,
    )
    styles = styles or sorted(set(old_repository.list_public_styles()) & set(new_repository.list_public_styles()))
    langs = langs or sorted(set(old_repository.languages) & set(new_repository.languages))
    for case_name, case in cases.items():
        evaluations = [(pack.verbalizer, pack.evaluate(case)) for pack in (old_pack, new_pack)]
        for wording_options in (
            ExplainOptions(style=style, lang=lang, audience=audience)
            for style, lang, audience in product(styles, langs, audiences)
        ):
            old_text, new_text = (
                " ".join(
                    sentence.text
                    for sentence in verbalizer.render_style(
                        verbalizer.create_render_context(evaluation, wording_options)
                    ).sentences
                )
                for verbalizer, evaluation in evaluations
            )
            if old_text != new_text:
                yield TextDifference(case_name, wording_options, _format_word_diff(old_text.split(), new_text.split()))


def _format_word_diff(old_words: list[str], new_words: list[str]) -> str:
    parts = []
    for opcode, start, end, new_start, new_end in SequenceMatcher(
        None, old_words, new_words, autojunk=False
    ).get_opcodes():
        removed_text, added_text = " ".join(old_words[start:end]), " ".join(new_words[new_start:new_end])
        parts.append(
            added_text
            if opcode == "equal"
            else (removed_text and f"[-{removed_text}-]") + (added_text and f"{{+{added_text}+}}")
        )
    return " ".join(parts)
