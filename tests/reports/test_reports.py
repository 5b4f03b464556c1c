from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings, strategies
from markdown_it import MarkdownIt

from argxai.reports.formats import render_report
from argxai.reports.markdown import escape_markdown

MARKUP = "<img src=x onerror=alert(1)> [a](http://example.org) *b* `c` | &amp;"
CASE = {"pallor": "yes", "sweating": [{"source": MARKUP, "value": "yes"}, {"source": "witness", "value": "no"}]}


class HtmlContentParser(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_reports_escape_user_text(tloc):
    explanation = tloc.explain(CASE, challenges=[{"hypothesis": "pnes", "text": MARKUP}])
    markdown = MarkdownIt().enable("table").render(render_report(explanation, "markdown", tloc))
    html_without_plot = render_report(explanation, "html", tloc).replace(
        '<img src="data:image/svg', '<br data-src="', 1
    )
    for page in (HtmlContentParser(markdown), HtmlContentParser(html_without_plot)):
        assert MARKUP in page.text
        assert "table" in page.tags
        assert not page.tags & {"img", "a", "code", "script"}


MARKDOWN_FRAGMENTS = [*"\\`*_[]()<>|~&#+=-.!:\n\t a", "    ", "1", "123", "---", "&amp;", "<b>", "```"]


@pytest.mark.parametrize(
    ("block_format", "expected_tags"),
    [
        ("{}", {"p"}),
        ("# {}", {"h1"}),
        ("- {}", {"ul", "li"}),
        ("*{}*", {"p", "em"}),
        ("> **{}**", {"blockquote", "p", "strong"}),
        ("| {} |\n| --- |", {"table", "thead", "tr", "th"}),
    ],
)
@settings(max_examples=100, derandomize=True, deadline=None)
@given(text=strategies.lists(strategies.sampled_from(MARKDOWN_FRAGMENTS), max_size=6).map("".join).filter(str.strip))
@example(text="123. Street")
@example(text="123456789) Street")
@example(text="Ward #")
def test_escaped_text_renders_as_itself_in_every_block(block_format, expected_tags, text):
    markdown = block_format.format(escape_markdown(text))
    page = HtmlContentParser(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))
    assert (page.text.strip(), page.tags) == (" ".join(text.split()), expected_tags)


def test_report_omits_probabilities_for_empty_case(tloc):
    assert "%" not in render_report(tloc.explain({}), "markdown", tloc)
