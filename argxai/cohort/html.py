"""Render a cohort report as one self-contained HTML page."""

from base64 import b64encode
from functools import cache

import jinja2

from argxai.figures.cohort import draw_beeswarm, draw_dependence_plots
from argxai.pack import Pack
from argxai.schema.cohort import CohortReport
from argxai.verbalization.locales import capitalize_first

_UNDEFINED_VALUE = "–"


@cache
def _load_page_template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("argxai.cohort", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["capital"] = capitalize_first
    return environment.get_template("report.html")


def render_cohort_html(report: CohortReport, pack: Pack) -> str:
    """Return the page in the report's language. It has no scripts, and refers to no other file or host.

    Args:
        report: The result of `summarize_cohort`.
        pack: The pack that produced the report, which supplies the wording and the model card.
    """
    messages, locale = pack.load_messages(report.lang), pack.verbalizer.get_renderer(report.lang).lexicon.locale

    def format_decimal(number: float | None, decimal_places: int = 2) -> str:
        return _UNDEFINED_VALUE if number is None else locale.format_number(number, decimal_places)

    def format_percent(fraction: float | None, decimal_places: int | None = 1) -> str:
        if fraction is None:
            return _UNDEFINED_VALUE
        return messages.format("percent", n=locale.format_number(fraction * 100, decimal_places))

    weight_plots = []
    for weights in report.weights:
        if findings := [finding for finding in weights.findings if finding.points]:
            name = None if weights.hypothesis is None else report.hypothesis_names[weights.hypothesis]
            label = messages.format("weights.contribution_axis" if name is None else "weights.axis", name=name)
            images = (
                draw_plot(findings, label, messages, locale.decimal_mark)
                for draw_plot in (draw_beeswarm, draw_dependence_plots)
            )
            weight_plots.append((name, *(b64encode(image).decode() for image in images)))
    return _load_page_template().render(
        report=report,
        description=pack.describe(report.lang),
        weight_plots=weight_plots,
        cases_by_row={case.row: case for case in report.cases},
        reason_titles=messages.get_section("cohort.reasons"),
        format_message=lambda key, **values: messages.format(f"cohort.{key}", **values),
        format_count=lambda count: f"{count:,}".replace(",", messages.format("card.thousands_separator")),
        format_decimal=format_decimal,
        format_percent=format_percent,
    )
