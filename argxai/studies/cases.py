"""Resolve the case entries of a design to validated cases, and generate their case reports."""

from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from argxai.io.findings import FALSE_TOKENS
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.pack import Pack
from argxai.schema.case import Case, SignalHints
from argxai.schema.errors import ArgxaiError, OptionError, suggest_name
from argxai.studies.design import CaseEntry, Design, TranslatableText
from argxai.studies.replication import REPLICATION_LEVELS, add_second_changes, iter_replication_violations
from argxai.studies.sampling import sample_cases
from argxai.verbalization.lexicon import Lexicon, to_display_name
from argxai.verbalization.locales import to_sentence

_CLAUSES_PER_SENTENCE = 3


class SelectedCase(NamedTuple):
    """A validated case with its codebook name, its true diagnosis and an optional custom report."""

    name: str
    case: Case
    diagnosis: str | None
    report: TranslatableText | None = None
    simulated: bool = False


def select_cases(design: Design, pack: Pack, design_directory: Path | None) -> list[SelectedCase]:
    """Read or sample the cases of every entry in `design.cases`.

    Args:
        design: Supplies the case entries and the random seed.
        pack: Validates the cases, and supplies the examples and the network to sample from.
        design_directory: Base directory of the case files. If None, no file is read.

    Returns:
        The cases in entry order. Duplicate names get their 1-based position as a suffix.

    Raises:
        ArgxaiError: If an entry is invalid. The message gives the entry's number.
    """
    selected_cases: list[SelectedCase] = []
    for entry_index, entry in enumerate(design.cases):
        try:
            diagnosis = _resolve_diagnosis(pack, entry.diagnosis)
            if entry.sample:
                selected_cases += _sample_entry_cases(design, pack, entry_index, diagnosis, selected_cases)
            else:
                name = entry.name or entry.example or Path(entry.file or "").stem or f"case {len(selected_cases) + 1}"
                selected_cases.append(
                    SelectedCase(name, _read_case(pack, entry, design_directory), diagnosis, entry.report)
                )
        except ArgxaiError as error:
            message = f"In entry {entry_index + 1} of the cases: {error.message}"
            raise type(error)(message, field=f"cases.{entry_index}", cure=error.cure) from None
    case_names = [selected_case.name for selected_case in selected_cases]
    return [
        selected_case._replace(name=f"{selected_case.name} ({case_index + 1})")
        if case_names.count(selected_case.name) > 1
        else selected_case
        for case_index, selected_case in enumerate(selected_cases)
    ]


def _resolve_diagnosis(pack: Pack, raw_name: str | None) -> str | None:
    if raw_name is None:
        return None
    name_index = NormalizedNameIndex(
        (name, hypothesis.id) for hypothesis in pack.spec.hypotheses for name in (hypothesis.id, *hypothesis.aliases)
    )
    if (hypothesis_id := name_index.get(raw_name)) is None:
        raise OptionError(
            f"diagnosis '{raw_name}' is not a hypothesis of pack '{pack.spec.id}'.",
            cure=suggest_name(raw_name, pack.spec.hypothesis_ids),
        )
    return hypothesis_id


def _read_case(pack: Pack, entry: CaseEntry, design_directory: Path | None) -> Case:
    if entry.example is None and entry.file is None:
        return pack.read_findings({"findings": entry.findings})
    if not pack.modality.has_recordings and entry.findings is not None:
        raise OptionError(
            "`findings` cannot be combined with `file` or `example` for a pack whose input is findings.",
            cure="Remove one of the two keys.",
        )
    hints = SignalHints(entry.rate, entry.unit)
    if entry.file is None:
        return pack.read_example(str(entry.example), entry.findings, hints)
    if design_directory is None:
        raise OptionError(
            "`file` is not allowed without a design directory.", cure="Give `findings`, `example` or `sample`."
        )
    return pack.read(design_directory / entry.file, entry.findings, hints)


def _sample_entry_cases(
    design: Design, pack: Pack, entry_index: int, diagnosis: str | None, previous_cases: list[SelectedCase]
) -> list[SelectedCase]:
    entry, used_case_keys = (
        design.cases[entry_index],
        {tuple(selected_case.case.findings.items()) for selected_case in previous_cases},
    )

    def iter_eligible_cases() -> Iterator[tuple[Case, str]]:
        for case, true_diagnosis in sample_cases(pack, entry, diagnosis, [design.seed, entry_index]):
            if (case_key := tuple(case.findings.items())) not in used_case_keys and (
                not design.replication or _is_replicable(pack, case)
            ):
                used_case_keys.add(case_key)
                yield case, true_diagnosis

    sampled_cases = list(islice(iter_eligible_cases(), entry.sample))
    if len(sampled_cases) != entry.sample:
        hint = "Reduce `sample`, or change `difficulty`. A lower `known` makes difficult cases more frequent."
        raise OptionError(
            f"sample is {entry.sample}, but only {len(sampled_cases)} distinct cases match the entry.", cure=hint
        )
    return [
        SelectedCase(f"{entry.name or 'simulated'} {number}", case, true_diagnosis, simulated=True)
        for number, (case, true_diagnosis) in enumerate(sampled_cases, len(previous_cases) + 1)
    ]


def _is_replicable(pack: Pack, case: Case) -> bool:
    """Return whether the case supports all three replication styles, using exact weights (faster than LIME).

    An emergency does not, since a replication shows no alerts.
    """
    evaluation = pack.evaluate(case)
    if any(raised.alert.severity == "emergency" for raised in evaluation.alerts):
        return False
    add_second_changes(pack, evaluation)
    return not any(any(iter_replication_violations(evaluation, style)) for style in REPLICATION_LEVELS["style"])


def format_case_report(case: Case, lexicon: Lexicon) -> str:
    """Generate a case report with one paragraph per group of known findings.

    Args:
        case: The case whose findings are described.
        lexicon: Supplies the phrases in the report's language.

    Returns:
        Paragraphs separated by blank lines. In each, present findings precede absent ones.
    """
    finding_ids_by_group: dict[str | None, list[str]] = {}
    for finding_id in case.findings:
        finding_ids_by_group.setdefault(lexicon.spec.finding_by_id[finding_id].group, []).append(finding_id)

    def is_absent(finding_id: str) -> bool:
        return isinstance(value := case.findings[finding_id], str) and normalize_name(value) in FALSE_TOKENS

    paragraphs = []
    for group, finding_ids in finding_ids_by_group.items():
        sentences = [f"{lexicon.phrases.groups.get(group) or to_display_name(group).capitalize()}:"] if group else []
        for _, same_polarity_ids in groupby(sorted(finding_ids, key=is_absent), is_absent):
            finding_views = [
                lexicon.get_finding_view(finding_id, case.measurements.get(finding_id, case.findings[finding_id]))
                for finding_id in same_polarity_ids
            ]
            for start in range(0, len(finding_views), _CLAUSES_PER_SENTENCE):
                sentences.append(
                    to_sentence(lexicon.filters.clauses(finding_views[start : start + _CLAUSES_PER_SENTENCE]))
                )
        paragraphs.append(" ".join(sentences))
    return "\n\n".join(paragraphs)
