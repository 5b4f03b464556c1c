"""Parse the README and the pages under docs/ as GitHub Markdown."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


@cache
def parse_tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def list_code_fences(page, *languages):
    return [token for token in parse_tokens(page) if token.type == "fence" and token.info in languages]


def list_code_spans(page):
    return [token.content for token in parse_tokens(page) if token.type == "code_inline"]


def list_links(page):
    return [
        token.attrs.get("href") or token.attrs["src"]
        for token in parse_tokens(page)
        if token.type in ("link_open", "image")
    ]


def list_anchors(page):
    page_tokens = parse_tokens(page)
    section_titles = [
        page_tokens[index + 1].content for index, token in enumerate(page_tokens) if token.type == "heading_open"
    ]
    return {re.sub(r"[^\w\- ]", "", section_title.lower()).replace(" ", "-") for section_title in section_titles}
