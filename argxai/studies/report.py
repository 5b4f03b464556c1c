"""Write an analysis as tidy CSV tables and a self-contained HTML report."""

from base64 import b64encode
from collections import Counter
from pathlib import Path

import jinja2

from argxai.io.atomic import translate_write_errors, write_files
from argxai.schema.errors import OptionError
from argxai.studies.analysis import Analysis
from argxai.studies.comparisons import FactorComparison
from argxai.studies.diagnoses import SampleSummary, summarize_sample
from argxai.studies.plots import render_box_plots
from argxai.studies.tidy import FINAL_DIAGNOSIS_CORRECT, build_tidy_tables

REPORT_FILE = "report.html"
SIGNIFICANCE_LEVEL = 0.05
_GENERATOR_TAG = b'<meta name="generator" content="argxai study analyze">'


def format_p_value(p_value: float) -> str:
    """Return a p-value with three decimal places, or "< 0.001".

    Args:
        p_value: A probability in [0, 1].
    """
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"


def _format_sample_summary(summary: SampleSummary | None, as_percent: bool = False) -> str:
    if summary is None:
        return "–"
    number_format = "{:.0%}" if as_percent else "{:.2f}"
    return number_format.format(summary.mean) + ("" if summary.sd is None else f" ({number_format.format(summary.sd)})")


def _render_base64_figure(comparison: FactorComparison) -> str:
    measures = [measure for measure in comparison.measures if measure.name != FINAL_DIAGNOSIS_CORRECT]
    return b64encode(render_box_plots(measures)).decode() if measures else ""


def to_html(analysis: Analysis) -> str:
    """Return the report as a self-contained HTML page.

    Args:
        analysis: The result of `analyze`.
    """
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("argxai.studies", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        p=format_p_value, spread=summarize_sample, mean_sd=_format_sample_summary, figure=_render_base64_figure
    )
    study = analysis.study

    def get_demographic_answers(role: str) -> list[str | float]:
        return [response.answers[role, "", ""] for response in analysis.analysed if (role, "", "") in response.answers]

    return environment.get_template(REPORT_FILE).render(
        analysis=analysis,
        study=study,
        words=study.words.get("en") or next(iter(study.words.values())),
        background=get_demographic_answers,
        sexes=Counter(get_demographic_answers("sex")),
        arms=Counter(response.arm for response in analysis.analysed),
        significant=SIGNIFICANCE_LEVEL,
    )


def write_report(analysis: Analysis, output_directory: Path, *, overwrite: bool = False) -> None:
    """Write the HTML report and the tidy tables.

    Args:
        analysis: The result of `analyze`.
        output_directory: The destination, which is created if necessary.
        overwrite: Whether to replace the files of an earlier report. Other files are never replaced.

    Raises:
        OptionError: If an existing file must not be replaced, or a file cannot be written.
    """
    files = build_tidy_tables(
        analysis.study, analysis.responses.all, {response.participant for response in analysis.analysed}
    )
    files[REPORT_FILE] = to_html(analysis).encode()
    report_path = output_directory / REPORT_FILE
    with translate_write_errors(output_directory, OptionError, "out"):
        has_previous_report = report_path.is_file() and _GENERATOR_TAG in report_path.read_bytes()
        existing_names = [name for name in files if (output_directory / name).exists()]
        if existing_names and not has_previous_report:
            raise OptionError(
                f"{output_directory} already contains {existing_names[0]}, which is not part of a study report.",
                field="out",
                cure="Choose another directory with --out.",
            )
        if not overwrite and any((output_directory / name).read_bytes() != files[name] for name in existing_names):
            hint = "Choose another directory with --out, or pass --overwrite."
            raise OptionError(
                f"The output directory {output_directory} already contains a different report.", field="out", cure=hint
            )
    write_files(output_directory, files)
