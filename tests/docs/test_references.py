"""Every file, heading, command and option that a page references exists."""

import re

import pytest

from argxai.api.settings import ServiceSettings
from argxai.cli.app import ROOT_GROUP
from support.manual import PAGES, ROOT, list_anchors, list_code_fences, list_code_spans, list_links, parse_tokens

SOURCE_PATH_PATTERN = re.compile(r"(?:argxai|api|knowledge|templates|benchmarks|tests|examples|docs)/[\w./-]+")
LANGUAGES = {"html", "sh", "python", "text", "console", "yaml", "json", "jsonc", "jinja", "csv"}

parametrize_pages = pytest.mark.parametrize("page", PAGES)


@pytest.fixture(scope="module")
def cli():
    return ROOT_GROUP


def list_leaf_commands(command, name="argxai"):
    if not hasattr(command, "commands"):
        return [name]
    return [
        leaf
        for subcommand_name, subcommand in command.commands.items()
        for leaf in list_leaf_commands(subcommand, f"{name} {subcommand_name}")
    ]


@parametrize_pages
def test_links_resolve(page):
    def is_resolvable(link):
        file, _, anchor = link.partition("#")
        target = (ROOT / page).parent / file if file else ROOT / page
        return target.exists() and (not anchor or anchor in list_anchors(target))

    assert [link for link in list_links(page) if not re.match(r"https?://", link) and not is_resolvable(link)] == []


@parametrize_pages
def test_named_paths_and_benchmarks_exist(page):
    paths = [span for span in list_code_spans(page) if SOURCE_PATH_PATTERN.fullmatch(span) and "/LANG/" not in span]
    modules = re.findall(r"python -m ((?:benchmarks|argxai)\.[\w.]*\w)", (ROOT / page).read_text("utf-8"))
    paths += [f"{module.replace('.', '/')}.py" for module in modules]
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_paper_tables_reference_source_path_or_none():
    sections = (ROOT / "docs/papers.md").read_text("utf-8").split("\n## ")[1:]
    assert len(sections) == 5
    for section in sections:
        _, _, *rows = (line.split("|") for line in section.splitlines() if line.startswith("|"))
        assert rows
        assert [row[1] for row in rows if not SOURCE_PATH_PATTERN.search(row[2]) and row[2].strip() != "none"] == []


@parametrize_pages
def test_unexecuted_commands_use_existing_options(page, cli):
    lines = [
        line
        for block in list_code_fences(page, "text", "console")
        for line in block.content.replace("\\\n", "").splitlines()
    ]
    for line in lines + list_code_spans(page):
        if not (match := re.match(r"(?:\$ |\w+=.* )?argxai ([a-z].*)", line)):
            continue
        if "examples/plugin/" in line:  # Its flags exist only where the plug-in is installed.
            continue
        command, arguments = cli, match[1].partition("#")[0].split()
        while hasattr(command, "commands") and arguments and re.fullmatch(r"[a-z|-]+", arguments[0]):
            name = arguments.pop(0).split("|")[0]
            assert name in command.commands, line
            command = command.commands[name]
        valid_options = {
            "--help",
            *(name for parameter in command.params for name in parameter.opts + parameter.secondary_opts),
        }
        assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", " ".join(arguments))) <= valid_options, line


def test_every_command_is_listed(cli):
    assert {leaf.removeprefix("argxai ") for leaf in list_leaf_commands(cli)} - set(
        list_code_spans("docs/cli.md")
    ) == set()


def test_the_readme_lists_every_page():
    assert set(PAGES) - {link.partition("#")[0] for link in list_links("README.md")} == {"README.md"}


@parametrize_pages
def test_every_code_block_declares_known_language(page):
    blocks = [token for token in parse_tokens(page) if token.type in ("fence", "code_block")]
    assert [block.content for block in blocks if block.info not in LANGUAGES] == []


def test_every_setting_is_listed():
    documented_settings = {span.removeprefix("ARGXAI_").lower() for span in list_code_spans("docs/deployment.md")}
    assert set(ServiceSettings.model_fields) - documented_settings == set()
