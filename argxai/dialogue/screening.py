"""Group the open questions of the `next` move into the pack's screening questions."""

from collections.abc import Collection, Sequence

from argxai.io.signs import find_normal_state
from argxai.schema.dialogue import GroupedQuestion, Question
from argxai.verbalization.locales import to_sentence
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.views import FindingView


def build_screening_questions(render_context: RenderContext, informative_ids: Collection[str]) -> list[GroupedQuestion]:
    """Return the screening questions with a red flag and then those with an informative finding, in the pack's order.

    Args:
        render_context: The evaluation with its language and audience.
        informative_ids: The unknown findings that are worth asking about for the model's sake.
    """
    evaluation, lexicon = render_context.evaluation, render_context.lexicon
    red_flags = evaluation.pending_alert_findings
    questions = []
    for screening in lexicon.spec.screening:
        finding_ids = [name for name in screening.findings if name not in evaluation.findings]
        has_red_flag = any(name in red_flags for name in finding_ids)
        if len(finding_ids) < 2 or not (has_red_flag or any(name in informative_ids for name in finding_ids)):
            continue
        names = lexicon.locale.format_list([lexicon.get_finding_view(name).name for name in finding_ids])
        states = {name: find_normal_state(lexicon.spec.finding_by_id[name]) for name in finding_ids}
        questions.append(
            GroupedQuestion(
                id=screening.id,
                text=to_sentence(f"{lexicon.localize_text(screening.ask)}: {names}"),
                findings=finding_ids,
                red_flag=has_red_flag,
                none_answer={name: state for name, state in states.items() if state is not None},
            )
        )
    return sorted(questions, key=lambda question: not question.red_flag)


def render_advice(
    render_context: RenderContext,
    screening: Sequence[GroupedQuestion],
    red_flag_questions: Sequence[Question],
    informative_questions: Sequence[Question],
    should_stop: bool,
) -> str:
    """Return the text of the `next` move. An open screening question takes the place of its findings' questions.

    Args:
        render_context: The evaluation with its language and audience.
        screening: The result of `build_screening_questions`.
        red_flag_questions: The questions on single red flags, in order.
        informative_questions: The other questions that are worth asking, in order.
        should_stop: Whether no question is worth asking.
    """
    get_view = render_context.lexicon.get_finding_view
    red_flags = [get_view(question.finding) for question in red_flag_questions]
    telling = [get_view(question.finding) for question in informative_questions]
    others = [(question.text, question.reason) for question in informative_questions]
    if screening and (screening[0].red_flag or not red_flags):
        group = screening[0]
        lexicon, views = render_context.lexicon, [get_view(name) for name in group.findings]
        names = lexicon.locale.format_list([view.name for view in views])
        instruction = lexicon.localize_text(next(item.ask for item in lexicon.spec.screening if item.id == group.id))
        plain_names = lexicon.locale.format_list([view.plain_name for view in views])
        view = FindingView(group.id, names, f"{instruction} ({names})", plain_name=plain_names)
        red_flags, telling, others = ([view], [], []) if group.red_flag else ([], [view], [(group.text, "")])
    return render_context.render_template(
        "dialogue/next", stop=should_stop, red_flags=red_flags, telling=telling, others=others
    )
