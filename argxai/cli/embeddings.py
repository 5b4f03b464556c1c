"""Implement `argxai embeddings`, which builds and inspects embeddings files and compares groups of their rows."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from argxai.console import table_options
from argxai.console.output import print_to_stderr, print_to_stdout
from argxai.console.table_options import split_comma_separated
from argxai.schema.errors import OptionError, suggest_name

if TYPE_CHECKING:
    from argxai.schema.embeddings import Node

app = typer.Typer(help="See what a network has learned, and have the picture explained.", no_args_is_help=True)

EmbeddingsFileArgument = Annotated[Path, typer.Argument(help="A file from `argxai embeddings build`.")]
LanguageOption = Annotated[str, typer.Option(help="A language code, such as en.")]
PositiveOption = Annotated[str | None, typer.Option(help="The hypothesis that true and false positives refer to.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _list_row_categories() -> tuple[str, ...]:
    from argxai.schema.embeddings import RowCategory  # imports pydantic, which `argxai --help` does not need

    return get_args(RowCategory)


def _format_group_help() -> str:
    categories = ", ".join(_list_row_categories())
    return f"Comma-separated categories ({categories}), `ids:1,2,3`, or `@FILE` with one id per line."


class ProjectionMethod(StrEnum):
    """The dimensionality reduction methods of `argxai embeddings build`."""

    umap = "umap"
    pca = "pca"


class ComparisonFormat(StrEnum):
    """The output formats of `argxai embeddings compare`."""

    text = "text"
    json = "json"
    tree = "tree"
    svg = "svg"
    rules = "rules"


@app.command("build")
def build_embeddings(
    source: Annotated[str, typer.Argument(help="A neural pack, or an .npz or .npy file of your own arrays.")],
    out: Annotated[Path, typer.Option(help="The file to write, such as coma.npz.")],
    data: Annotated[
        Path | None, typer.Argument(help="Cases to run the pack on. Without: what `train mlp --keep-rows` kept.")
    ] = None,
    method: ProjectionMethod = ProjectionMethod.umap,
    neighbours: Annotated[int, typer.Option(min=2, help="UMAP's.")] = 10,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    table: Annotated[list[Path] | None, typer.Option(help="More features for the tree, joined by id.")] = None,
    id_column: Annotated[str | None, typer.Option("--id", help="The column of row ids.", show_default="id")] = None,
    ignore: Annotated[list[str] | None, typer.Option(help="Columns of --table to leave out.")] = None,
    labels: Annotated[Path | None, typer.Option(help="A table of true diagnoses, joined by id.")] = None,
    target: Annotated[str | None, typer.Option(help="The column of true diagnoses in --labels, or in DATA.")] = None,
    positive: PositiveOption = None,
    max_error: Annotated[
        float | None, typer.Option(help="The share of errors that a safe prediction may have.", show_default="0.1")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an embeddings file.")] = False,
    sheet: table_options.SheetOption = None,
    decimal: table_options.DecimalOption = None,
    encoding: table_options.EncodingOption = None,
) -> None:
    """Project every hidden layer to two dimensions, and write a file for `argxai serve --show-rows --embeddings`."""
    from argxai.embeddings import building, store
    from argxai.embeddings.arrays import from_arrays, read_arrays
    from argxai.embeddings.sources import extract_activations, join_features, join_true_labels
    from argxai.models.embedding_adapter import EmbeddingDataSource
    from argxai.pack import load_pack

    store.check_destination(out, overwrite)
    if target and not (labels or data):
        raise OptionError("--target requires --labels or DATA.", field="target")
    options = table_options.build_table_options(None, None, sheet, decimal, encoding)
    if Path(source).suffix.lower() not in (".npz", ".npy"):
        case_source = EmbeddingDataSource(data, id_column, None if labels else target, options) if data else None
        activations = extract_activations(load_pack(source), case_source)
    elif data is None:
        activations = from_arrays(read_arrays(Path(source)))
    else:
        raise OptionError(
            f"DATA requires SOURCE to be a pack, got the array file {source}.", cure="Pass features with --table."
        )
    if labels:
        join_true_labels(activations, EmbeddingDataSource(labels, id_column, target, options))
    for path in table or ():
        join_features(activations, EmbeddingDataSource(path, id_column, options=options), split_comma_separated(ignore))
    for note in activations.notes:
        print_to_stderr(note)
    building.build(
        activations,
        out,
        method=method.value,
        neighbours=neighbours,
        seed=seed,
        positive=positive,
        max_error=max_error,
        overwrite=overwrite,
    )
    print_to_stdout(f"Wrote {out}: {len(activations.ids):,} rows in {len(activations.layers)} views.")


@app.command("show")
def show_overview(file: EmbeddingsFileArgument, positive: PositiveOption = None, as_json: JsonFlag = False) -> None:
    """Show the quality of each projection, the similarity between layers and the counts of prediction outcomes."""
    from collections import Counter

    from argxai.console.metric_tables import print_metrics
    from argxai.embeddings.explorer import Embeddings

    embeddings = Embeddings(file)
    overview = embeddings.get_overview()
    if as_json:
        print_to_stdout(overview.model_dump_json())
        return
    metrics: dict[str, Any] = {"rows": overview.rows, "method": overview.method, "tables": ", ".join(overview.tables)}
    if unsafe_flags := embeddings.get_rows().no_safe_prediction:
        metrics["rows_with_no_safe_prediction"] = sum(unsafe_flags)
    view_fields = {"units", "trustworthiness", "neighbours_kept"}
    metrics["views"] = {view.id: view.model_dump(include=view_fields) for view in overview.views}
    metrics["likeness"] = {
        view.id: {other_view.id: view.likeness.get(other_view.id, 1.0) for other_view in overview.views}
        for view in overview.views
    }
    if overview.positive:
        points_by_view = {view.id: embeddings.get_points(view.id, positive) for view in overview.views}
        metrics[f"outcomes for '{positive or overview.positive}'"] = {
            view_id: {
                points.outcomes[outcome_index]: count
                for outcome_index, count in sorted(Counter(points.outcome).items())
            }
            for view_id, points in points_by_view.items()
        }
    print_metrics(metrics)


@app.command("plot")
def plot_projections(
    file: EmbeddingsFileArgument,
    out: Annotated[Path, typer.Option(help="An .svg or .png file.")],
    positive: PositiveOption = None,
) -> None:
    """Plot the projections as a grid of layers by epochs."""
    from argxai.embeddings.explorer import Embeddings
    from argxai.io.atomic import write_file

    if out.suffix.lower() not in (".svg", ".png"):
        raise OptionError(f"--out must end in .svg or .png, got {out}.", field="out")
    image_bytes = Embeddings(file).render_figure("svg" if out.suffix.lower() == ".svg" else "png", positive)
    write_file(out, image_bytes)


@app.command("compare")
def compare_groups(
    file: EmbeddingsFileArgument,
    a: Annotated[str, typer.Argument(help=_format_group_help())],
    b: Annotated[str, typer.Argument(help="Likewise.")] = "rest",
    view: Annotated[
        str | None, typer.Option(help="Whose predictions make the categories.", show_default="last")
    ] = None,
    positive: PositiveOption = None,
    table: Annotated[str | None, typer.Option(help="The table of features.", show_default="first")] = None,
    depth: Annotated[int, typer.Option(min=1, max=8)] = 3,
    min_leaf: Annotated[int, typer.Option(min=1, help="The fewest rows in a leaf.")] = 5,
    a_means: Annotated[str | None, typer.Option(help="The hypothesis that rules for group A conclude.")] = None,
    b_means: Annotated[str | None, typer.Option(help="Likewise for group B.")] = None,
    format: Annotated[
        ComparisonFormat, typer.Option(help="tree: the tree as SVG; svg: the argument map; rules: for a rules.yaml.")
    ] = ComparisonFormat.text,
    lang: LanguageOption = "en",
    templates: Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="Your own wording.")] = None,
) -> None:
    """Explain how two groups of rows differ, or report that they are not separable."""
    from argxai.embeddings.explorer import Embeddings

    groups = {"a": {**_parse_group(a), "means": a_means}, "b": {**_parse_group(b), "means": b_means}}
    options = {"view": view, "positive": positive, "table": table, "depth": depth, "min_leaf": min_leaf, "lang": lang}
    rendering_names = [] if format in (ComparisonFormat.text, ComparisonFormat.json) else [format.value]
    comparison = Embeddings(file, templates).compare({**groups, **options, "include": rendering_names})
    if rendering_names:
        print_to_stdout(comparison.renderings[format.value], end="")
    elif format == ComparisonFormat.json:
        print_to_stdout(comparison.model_dump_json())
    else:
        print_to_stdout(comparison.text)
        if comparison.separable:
            accepted_argument_ids = {argument.id for argument in comparison.graph.arguments if argument.label == "in"}
            print_to_stdout("\n".join(["", *_format_tree_lines(comparison.tree, accepted_argument_ids)]))


@app.command("row")
def explain_row(
    file: EmbeddingsFileArgument,
    id: Annotated[str, typer.Argument(help="The row's id.")],
    pack: Annotated[str, typer.Option(help="The pack that the embeddings came from.")],
    lang: LanguageOption = "en",
    as_json: JsonFlag = False,
) -> None:
    """Explain the prediction for one row."""
    from argxai.embeddings.explorer import Embeddings
    from argxai.pack import load_pack

    embeddings, loaded_pack = Embeddings(file), load_pack(pack)
    report = embeddings.build_row_report(id, loaded_pack.explain(embeddings.load_case(id, loaded_pack), lang=lang))
    if report.explanation is None:
        hint = "Rerun `argxai embeddings build`."
        raise OptionError(f"The model of '{pack}' has changed since {file} was built.", field="pack", cure=hint)
    print_to_stdout(report.model_dump_json() if as_json else report.explanation.text)


def _parse_group(raw_value: str) -> dict[str, list[str]]:
    if raw_value.startswith("ids:"):
        return {"ids": split_comma_separated([raw_value.removeprefix("ids:")])}
    if raw_value.startswith("@"):
        from argxai.io.documents import read_bytes

        try:
            lines = read_bytes(Path(raw_value[1:])).decode("utf-8-sig").splitlines()
        except UnicodeDecodeError:
            raise OptionError(
                f"{raw_value[1:]} is not UTF-8 text.", cure="Save the file as UTF-8, with one id per line."
            ) from None
        return {"ids": [line.strip() for line in lines if line.strip()]}
    categories = ["_".join(name.lower().replace("-", " ").split()) for name in split_comma_separated([raw_value])]
    if unknown_categories := [name for name in categories if name not in _list_row_categories()]:
        hint = f"{suggest_name(unknown_categories[0], _list_row_categories())} Ids are written as ids:1,2,3 or @FILE."
        raise OptionError(f"Unknown category '{unknown_categories[0]}'.", cure=hint)
    return {"categories": categories}


def _format_tree_lines(node: Node, accepted_argument_ids: set[str], indent: str = "") -> Iterator[str]:
    missing_value_count = node.a + node.b - sum(child.a + child.b for child in node.children)
    if not node.children:
        suffix = f" -> {node.group.upper() if node.argument in accepted_argument_ids else 'unclear'}"
    else:
        suffix = f"; {missing_value_count} stop here, as the next feature is unknown" if missing_value_count else ""
    yield f"{indent}{node.text} (A {node.a}, B {node.b}){suffix}"
    for child in node.children:
        yield from _format_tree_lines(child, accepted_argument_ids, f"{indent}  ")
