"""Implement `argxai templates`, the authoring commands for styles, templates and phrases."""

from collections.abc import Sized
from pathlib import Path
from typing import Annotated, Literal

import typer

from argxai.console.output import print_to_stdout
from argxai.schema.errors import ArgxaiError

app = typer.Typer(help="Write and check your own styles, templates and phrases.", no_args_is_help=True)

TemplateDirectoryArgument = Annotated[
    Path | None, typer.Argument(help="Your directory of templates.", show_default="the built-in ones")
]
PackOption = Annotated[str, typer.Option(help="A shipped pack's name, or a pack's directory.")]
CasesOption = Annotated[
    list[str] | None, typer.Option(help="A case file.", show_default="examples and simulated cases")
]
CaseCountOption = Annotated[int, typer.Option(min=1, max=10_000, help="How many cases, where none is given.")]
Audience = Literal["expert", "trainee", "patient"]


def _format_case_count(cases: Sized) -> str:
    return "1 case" if len(cases) == 1 else f"{len(cases)} cases"


@app.command("new")
def create_templates(
    directory: Path,
    pack: PackOption = "tloc",
    lang: Annotated[str | None, typer.Option(help="Also copy out all that a new language must translate.")] = None,
) -> None:
    """Create a template directory with a working style, `mine`. Existing files are not modified."""
    from argxai.authoring.scaffold import create_template_scaffold
    from argxai.pack import load_pack

    written_paths = create_template_scaffold(directory, load_pack(pack), lang)
    preview_flags = f" --pack {pack}" * (pack != "tloc") + (f" --lang {lang}" if lang else "")
    print_to_stdout(f"Wrote {len(written_paths)} files in {directory}.")
    print_to_stdout(f"Next: argxai templates preview {directory}{preview_flags} --style mine --watch")


@app.command("check")
def check_templates(
    directory: TemplateDirectoryArgument = None,
    pack: PackOption = "tloc",
    case: CasesOption = None,
    count: CaseCountOption = 24,
) -> None:
    """Find syntax errors, undefined variables, missing phrases, and sentences that their arguments do not support."""
    from argxai.authoring import validation
    from argxai.authoring.sample_cases import collect_sample_cases
    from argxai.pack import load_pack

    cases = collect_sample_cases(load_pack(pack), case or [], count)
    report = validation.check_templates(load_pack(pack, templates=directory), cases)
    for lang, missing_entries in report.missing_phrases.items():
        print_to_stdout(
            f"Missing in '{lang}' (plain defaults stand in for phrases):\n  " + "\n  ".join(missing_entries)
        )
    for error_message, example in report.errors.items():
        print_to_stdout(f"{error_message} (in {example})" if example else error_message)
    print_to_stdout(
        f"Checked {report.sentence_count:,} sentences on {_format_case_count(cases)}. Faults: {len(report.errors)}."
    )
    raise typer.Exit(1 if report.errors else 0)


@app.command("preview")
def preview_templates(
    directory: TemplateDirectoryArgument = None,
    pack: PackOption = "tloc",
    case: CasesOption = None,
    count: CaseCountOption = 4,
    style: Annotated[str | None, typer.Option(show_default="the directory's own styles, or else adaptive")] = None,
    lang: str = "en",
    audience: Audience = "expert",
    watch: Annotated[bool, typer.Option(help="Show it again whenever a file changes.")] = False,
) -> None:
    """Print the explanations that the templates produce for a few cases."""
    from argxai.authoring.sample_cases import collect_sample_cases
    from argxai.pack import load_pack

    cases = collect_sample_cases(load_pack(pack), case or [], count)

    def print_previews() -> None:
        loaded_pack = load_pack(pack, templates=directory)
        custom_styles = sorted(path.stem for path in directory.glob("styles/[!.]*.yaml")) if directory else []
        for style_name in [style] if style else custom_styles or ["adaptive"]:
            for case_name, preview_case in cases.items():
                text = loaded_pack.explain(preview_case, style=style_name, lang=lang, audience=audience).text
                print_to_stdout(f"{case_name}, {style_name}\n  {text}\n")

    if not watch:
        print_previews()
        return
    from watchfiles import watch as watch_files

    watched_directory = load_pack(pack, templates=directory).verbalizer.repository.directories[0]
    # The first iteration is a timeout, so the watcher is active before the first preview is printed.
    change_batches = watch_files(watched_directory, rust_timeout=200, yield_on_timeout=True)
    for _ in (changes for batch_index, changes in enumerate(change_batches) if changes or not batch_index):
        try:
            print_previews()
        except ArgxaiError as error:
            print_to_stdout(f"{error}\n")
        print_to_stdout(f"Watching {watched_directory}; Ctrl-C ends it.\n")


@app.command("diff")
def print_template_diff(
    old: Annotated[
        Path, typer.Argument(help="A directory of templates. Alone, it is compared with the built-in ones.")
    ],
    new: Annotated[Path | None, typer.Argument(help="The template directory to compare with OLD.")] = None,
    pack: PackOption = "tloc",
    case: CasesOption = None,
    count: CaseCountOption = 12,
    style: Annotated[list[str] | None, typer.Option(show_default="all that both have")] = None,
    lang: Annotated[list[str] | None, typer.Option(show_default="all that both have")] = None,
    audience: Annotated[Audience | None, typer.Option(show_default="all")] = None,
) -> None:
    """Show a word-level diff of the explanations from two versions of the templates."""
    from argxai.authoring.diff import diff_templates
    from argxai.authoring.sample_cases import collect_sample_cases
    from argxai.pack import load_pack

    old_pack, new_pack = (
        load_pack(pack, templates=template_directory) for template_directory in ((old, new) if new else (None, old))
    )
    cases = collect_sample_cases(old_pack, case or [], count)
    audiences: list[Audience] = [audience] if audience else ["expert", "trainee", "patient"]
    differences = list(diff_templates(old_pack, new_pack, cases, style or [], lang or [], audiences))
    for name, options, diff_text in differences:
        print_to_stdout(f"{name}, {options.style}, {options.lang}, {options.audience}\n  {diff_text}\n")
    old_styles, new_styles = (
        set(loaded_pack.verbalizer.repository.list_public_styles()) for loaded_pack in (old_pack, new_pack)
    )
    for name in sorted(old_styles ^ new_styles):
        print_to_stdout(f"Only the {'old' if name in old_styles else 'new'} version has the style '{name}'.")
    print_to_stdout(f"Explanations that differ, over {_format_case_count(cases)}: {len(differences)}.")


@app.command("reference")
def print_reference() -> None:
    """Print the variables, filters and step keys, as Markdown."""
    from argxai.authoring import reference as reference_page

    print_to_stdout(reference_page.build_reference_page(), end="")
