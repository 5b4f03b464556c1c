"""Read a table, explain its rows, and build the cohort report."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from argxai.batch.execution import process_chunks
from argxai.batch.kept_columns import exclude_finding_columns, resolve_kept_columns
from argxai.batch.rows import iter_chunks, validate_explain_options
from argxai.cohort.disputes import DisputeAccumulator
from argxai.cohort.row_summaries import RowAnnotations, summarize_chunk
from argxai.cohort.sampling import MAX_CASES_PER_GROUP, CaseIndex
from argxai.cohort.segments import SegmentAccumulator
from argxai.cohort.subgroups import SubgroupPartition
from argxai.cohort.weights import WeightAccumulator
from argxai.io.names import NormalizedNameIndex
from argxai.io.tables.reader import TableOptions, TableRow, open_table
from argxai.modalities.findings.table_cases import FindingColumnSelector, RowFailure, Tally
from argxai.pack import Pack
from argxai.schema.cohort import CohortReport, CohortRowError, CohortSampling, RecurringArgumentKind
from argxai.schema.errors import CaseError, OptionError
from argxai.schema.explanation import PackVersion
from argxai.training.networks.naming import resolve_name
from argxai.training.table_labels import DiagnosisValueMap, LabelReader, create_label_reader

_OVERALL_ARGUMENT_LIMITS: dict[RecurringArgumentKind, int] = {
    "sign": 20,
    "contribution": 20,
    "rule": 20,
    "counterfactual": 10,
}
_SUBGROUP_ARGUMENT_LIMITS: dict[RecurringArgumentKind, int] = {"sign": 5, "contribution": 5, "rule": 3}


def summarize_cohort(
    pack: Pack,
    table: str | os.PathLike[str],
    options: TableOptions | None = None,
    *,
    target: str | None = None,
    diagnoses: DiagnosisValueMap | None = None,
    by: str | None = None,
    keep: str | Iterable[str] = (),
    lang: str | None = None,
    style: str | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
    report_progress: Callable[[int, int | None], None] | None = None,
) -> CohortReport:
    """Explain every row of a table, and return the statistics of the explanations.

    Args:
        pack: A pack whose input is findings.
        table: The path of the table file.
        options: How to parse the table.
        target: The column of true diagnoses. A multi-label pack instead uses a column per label, if the table has them.
        diagnoses: The values of `target` that denote each hypothesis.
        by: The column that defines the subgroups.
        keep: Columns, such as ids, whose cells are copied into each listed case.
        lang: Language of the texts. Default: English.
        style: Style of the cases' texts.
        workers: Number of processes, or None for all cores.
        scheduler: Address of a Dask scheduler to use instead of local processes.
        report_progress: Called after each chunk with the number of processed rows and the estimated total.

    Returns:
        The report, which is identical for any `workers` or `scheduler`. It lists the rows that failed.

    Raises:
        CaseError: If the pack's input is recordings, the table cannot be read, or no row can be explained.
        OptionError: If a column, style or language is unknown.
    """
    table_path, lang = Path(table), pack.resolve_language(lang or "en")
    explain_options = {"lang": lang, "style": style}
    validate_explain_options(pack, explain_options)
    open_rows = partial(open_table, table_path, options, is_expected_column=pack.findings_reader.match_finding)
    partition = None
    if by is not None:
        if table_path.exists() and not table_path.is_file():
            raise OptionError(f"by reads the table twice, so {table_path} must be a regular file.", field="by")
        with open_rows() as streamed_table:
            by = resolve_name(by, streamed_table.column_names, "column", "by")
            partition = SubgroupPartition(pack, streamed_table, by, lang)

    overall = SegmentAccumulator(pack, lang, pack.load_messages(lang).format("cohort.all"), _OVERALL_ARGUMENT_LIMITS)
    subgroups = [
        SegmentAccumulator(pack, lang, name, _SUBGROUP_ARGUMENT_LIMITS)
        for name in (partition.names if partition else ())
    ]
    weights, disputes = WeightAccumulator(), DisputeAccumulator()
    with open_rows() as streamed_table:
        tally, kept_columns = Tally(notes=streamed_table.notes), resolve_kept_columns(streamed_table, keep)
        label_reader = _select_label_reader(pack, streamed_table.column_names, target, diagnoses or {})
        target_columns = label_reader[0] if label_reader else ()
        reserved_columns = target_columns + exclude_finding_columns(pack, [*kept_columns, *([by] if by else ())])
        selector = FindingColumnSelector(pack.spec, streamed_table, tally, reserved_columns)
        row_chunks = iter_chunks(
            streamed_table, selector, kept_columns, partial(_read_annotations, pack, label_reader, partition)
        )
        process_chunk = partial(summarize_chunk, explain_options=explain_options)
        with closing(process_chunks(pack, process_chunk, row_chunks, workers, scheduler)) as chunk_results:
            for results in chunk_results:
                tally.rows += len(results)
                for result in results:
                    if isinstance(result, RowFailure):
                        tally.record_failure(result)
                        continue
                    for accumulator in (overall, weights, disputes):
                        accumulator.add_row(result)
                    if result.subgroup_index is not None:
                        subgroups[result.subgroup_index].add_row(result)
                if report_progress:
                    report_progress(tally.rows, streamed_table.estimated_row_count)
    if not overall.cases.count:
        first_failure = f" Line {tally.failures[0].line}: {tally.failures[0].error}" if tally.failures else ""
        raise CaseError(f"No row of {table_path.name} could be explained.{first_failure}")

    case_index: CaseIndex = {}
    return CohortReport(
        pack=PackVersion(id=pack.spec.id, version=pack.version),
        lang=lang,
        table=table_path.name,
        target=list(target_columns),
        by=by,
        row_count=tally.rows,
        failed_count=tally.failed,
        hypothesis_names={hypothesis.id: hypothesis.name for hypothesis in pack.describe(lang).hypotheses},
        sampling=CohortSampling(plotted_row_count=len(weights.sample.get_rows()), cases_per_group=MAX_CASES_PER_GROUP),
        overall=overall.build_result(case_index),
        subgroups=[subgroup.build_result(case_index) for subgroup in subgroups if subgroup.cases.count],
        weights=weights.build_result(pack.verbalizer.get_renderer(lang).lexicon),
        conflicts=disputes.build_conflicts(case_index),
        undecided=disputes.build_undecided_causes(case_index),
        cases=[case_index[row_number] for row_number in sorted(case_index)],  # after the arguments that fill it
        failures=[CohortRowError(**failure.to_json()) for failure in tally.failures],
        unmatched_columns=tally.unmatched,
        notes=tally.notes,
    )


def _select_label_reader(
    pack: Pack, column_names: Sequence[str], target: str | None, diagnoses: DiagnosisValueMap
) -> LabelReader | None:
    column_index = NormalizedNameIndex((name, name) for name in column_names)
    has_label_columns = pack.spec.mode == "multilabel" and all(map(column_index.get, pack.spec.hypothesis_ids))
    if target is None and not diagnoses and not has_label_columns:
        return None
    return create_label_reader(pack, column_names, target, diagnoses)


def _read_annotations(
    pack: Pack, label_reader: LabelReader | None, partition: SubgroupPartition | None, row: TableRow
) -> RowAnnotations:
    label, hypothesis_ids = label_reader[1](row) if label_reader else None, pack.spec.hypothesis_ids
    true_hypotheses = None
    if isinstance(label, list):
        true_hypotheses = [name for name, is_true in zip(hypothesis_ids, label, strict=True) if is_true]
    elif label is not None:
        true_hypotheses = [hypothesis_ids[label]]
    return RowAnnotations(true_hypotheses, partition.find_subgroup(row) if partition else None)
