"""Render the argument map as SVG. Labels and attacks are encoded by shape and text as well as by colour."""

from xml.etree.ElementTree import Element

from argxai.figures.map_layout import (
    MAX_COLUMNS,
    ArgumentMapLayout,
    ArgumentRow,
    StatementBox,
    estimate_text_width,
    wrap_text,
)
from argxai.figures.svg import add_element, serialize_svg
from argxai.io.messages import load_builtin_messages
from argxai.schema.base import Label
from argxai.schema.graph import Graph
from argxai.schema.messages import Messages

_BOX_WIDTH, _GUTTER, _MARGIN, _PADDING, _GAP, _INDENT = 320, 52, 16, 9, 12, 31
_HEADING_FONT_SIZE, _BODY_FONT_SIZE, _SMALL_FONT_SIZE, _LINE_HEIGHT = 13.5, 12.5, 11.5, 1.3
_ANCHOR_OFFSET = 16  # Vertical offset of a connector from the top of its box or row.
_TEXT_COLOR, _MUTED_COLOR, _DIVIDER_COLOR, _ATTACK_COLOR = "#1b1f24", "#57606a", "#d0d5db", "#b3261e"
# Stroke colour, fill colour, dash pattern and icon path (tick, cross or question mark).
_LABEL_STYLES: dict[Label, tuple[str, str, str, str]] = {
    "in": ("#1a7038", "#e3f3e6", "none", "M-3.5 0l2.5 2.8l4.5 -5.6"),
    "out": ("#57606a", "#eeeff1", "2 3", "M-3 -3l6 6m0 -6l-6 6"),
    "undecided": ("#8a5a00", "#fff4d6", "7 4", "M-2.4 -2a2.4 2.4 0 1 1 3.4 2.1q-1 .5 -1 1.3m0 2.7v.1"),
}


def draw_argument_map(graph: Graph, lang: str = "en", *, messages: Messages | None = None) -> str:
    """Return the argument map as a self-contained SVG.

    Elements carry their ids in `data-statement` and `data-argument`, and attacks in `data-source` and `data-target`.
    There are no `id` attributes, scripts or style sheets, so a page can embed any number of maps.

    Args:
        graph: A labelled graph, whose texts are used as they are.
        lang: Code of the built-in language of the legend and captions. English is the fallback.
        messages: Replaces the built-in messages of `lang`, as `Pack.load_messages` does for a custom language.
    """
    captions = (messages or load_builtin_messages(lang)).get_section("map")
    return serialize_svg(_ArgumentMapRenderer(ArgumentMapLayout(graph), captions).build_svg())


def _add_wrapped_text(
    parent: Element, text: str, x: float, top: float, font_size: float, fill: str, *, bold: bool = False
) -> float:
    """Add text that wraps at the box's right edge.

    Returns:
        The y coordinate of the bottom of the text.
    """
    element = add_element(parent, "text", font_size=font_size, fill=fill, font_weight="bold" if bold else "normal")
    lines = wrap_text(text, font_size * (1.06 if bold else 1), _BOX_WIDTH - x - _PADDING)
    for line_index, line in enumerate(lines):
        add_element(element, "tspan", x=x, y=top + font_size * (1 + line_index * _LINE_HEIGHT)).text = line + " "
    return top + len(lines) * font_size * _LINE_HEIGHT


def _add_connector(parent: Element, x: float, y: float, from_x: float, from_y: float, *, is_attack: bool) -> Element:
    """Return a new connector that ends at (x, y): a solid arrow for support, or a dashed tee for an attack."""
    group = add_element(parent, "g", fill="none", stroke=_ATTACK_COLOR if is_attack else _MUTED_COLOR, stroke_width=1.4)
    middle_x = (x + 8 + from_x) / 2
    path = f"M{from_x:.1f} {from_y:.1f}C{middle_x:.1f} {from_y:.1f} {middle_x:.1f} {y:.1f} {x + 8:.1f} {y:.1f}h-5"
    add_element(group, "path", d=path, stroke_dasharray="5 3" if is_attack else "none")
    if is_attack:
        add_element(group, "path", d=f"M{x + 3:.1f} {y - 6:.1f}v12", stroke_width=2.6)
    else:
        add_element(group, "path", d=f"M{x + 2:.1f} {y:.1f}l6 -3.2v6.4z", fill=_MUTED_COLOR)
    return group


class _ArgumentMapRenderer:
    def __init__(self, layout: ArgumentMapLayout, captions: dict[str, str]) -> None:
        """Create an empty SVG.

        Args:
            layout: The boxes and their columns.
            captions: The legend and relation texts in one language.
        """
        self._layout, self._captions = layout, captions
        self._svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self._column_bottoms = [52.0] * MAX_COLUMNS  # The next unoccupied y coordinate in each column.

    def build_svg(self) -> Element:
        """Return the SVG element with the legend and all boxes."""
        svg = self._svg
        add_element(svg, "title").text = self._captions["title"]
        add_element(svg, "rect", width="100%", height="100%", fill="#fff")
        legend_end = self._draw_legend()
        for root in self._layout.roots:
            self._draw_box(root, max(self._column_bottoms[box.column] for box in root.iter_subtree()))
        isolated_top = max(self._column_bottoms) + _GAP * bool(self._layout.roots)
        for box in self._layout.isolated_boxes:
            box.column = min(range(MAX_COLUMNS), key=lambda column: max(isolated_top, self._column_bottoms[column]))
            self._draw_box(box, isolated_top)
        column_count = max((box.column for box in self._layout.boxes.values()), default=0) + 1
        width = round(max(legend_end, 2 * _MARGIN + column_count * (_BOX_WIDTH + _GUTTER) - _GUTTER))
        height = round(max(self._column_bottoms) + _MARGIN - _GAP)
        svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
        svg.set("font-family", "Helvetica, Arial, 'Liberation Sans', sans-serif")
        return svg

    def _draw_legend(self) -> float:
        x = float(_MARGIN)
        for label in _LABEL_STYLES:
            self._draw_label_icon(self._svg, label, x + 8, 24)
            x = self._draw_caption(self._captions[label], x + 21)
        for relation in ("support", "attack"):
            _add_connector(self._svg, x, 24, x + 34, 24, is_attack=relation == "attack")
            x = self._draw_caption(self._captions[relation], x + 40)
        return x

    def _draw_caption(self, text: str, x: float) -> float:
        add_element(self._svg, "text", x=x, y=28.5, font_size=_BODY_FONT_SIZE, fill=_TEXT_COLOR).text = text
        return x + estimate_text_width(text, _BODY_FONT_SIZE) + 20

    def _draw_label_icon(self, parent: Element, label: Label, x: float, y: float, scale: float = 1.0) -> None:
        stroke_color, _, _, path = _LABEL_STYLES[label]
        icon = add_element(parent, "g", transform=f"translate({x:.1f} {y:.1f}) scale({scale})")
        add_element(icon, "title").text = self._captions[label]
        add_element(icon, "circle", r=8, fill=stroke_color)
        add_element(icon, "path", d=path, fill="none", stroke="#fff", stroke_width=1.8, stroke_linecap="round")

    def _draw_box(self, box: StatementBox, min_top: float) -> float:
        """Draw a box at or below `min_top`, then its descendants.

        Returns:
            The y coordinate of the top of the box.
        """
        statement = box.statement
        left, top = _MARGIN + box.column * (_BOX_WIDTH + _GUTTER), max(min_top, self._column_bottoms[box.column])
        stroke_color, fill, dash_pattern, _ = _LABEL_STYLES[statement.label]
        group = add_element(self._svg, "g", transform=f"translate({left} {top:.1f})")
        header = add_element(group, "g", data_statement=statement.id, data_label=statement.label)
        header_background = add_element(header, "rect", width=_BOX_WIDTH, fill=fill)
        self._draw_label_icon(header, statement.label, _ANCHOR_OFFSET, _ANCHOR_OFFSET)
        y = (
            _add_wrapped_text(
                header, f"{box.number}. {statement.text}", _INDENT, 7.0, _HEADING_FONT_SIZE, _TEXT_COLOR, bold=True
            )
            + 7
        )
        header_background.set("height", f"{y:.1f}")
        anchors = []
        for row in box.rows:
            anchors.append(top + y + _ANCHOR_OFFSET)
            y = self._draw_row(group, row, y)
        add_element(
            group,
            "rect",
            width=_BOX_WIDTH,
            height=y,
            rx=3,
            fill="none",
            stroke=stroke_color,
            stroke_dasharray=dash_pattern,
        )
        self._column_bottoms[box.column] = top + y + _GAP

        right = left + _BOX_WIDTH
        for row, anchor in zip(box.rows, anchors, strict=True):
            for child in row.children:
                start_y = self._draw_box(child, top if row is box.rows[0] else anchor - _ANCHOR_OFFSET) + _ANCHOR_OFFSET
                is_support = child.statement.id in row.argument.premises
                end_y = anchor - 3 if is_support else anchor + 11
                connector = _add_connector(self._svg, right, end_y, right + _GUTTER, start_y, is_attack=not is_support)
                connector.set("data-argument", row.argument.id)
        return top

    def _draw_row(self, parent: Element, row: ArgumentRow, top: float) -> float:
        argument, layout = row.argument, self._layout
        group = add_element(parent, "g", data_argument=argument.id, data_label=argument.label)
        background = add_element(group, "rect", y=top, width=_BOX_WIDTH, fill="#fff")
        add_element(group, "path", d=f"M0 {top:.1f}h{_BOX_WIDTH}", stroke=_DIVIDER_COLOR)
        self._draw_label_icon(group, argument.label, _ANCHOR_OFFSET, top + 14, 0.8)
        y = _add_wrapped_text(
            group,
            argument.text,
            _INDENT,
            top + 5,
            _BODY_FONT_SIZE,
            _MUTED_COLOR if argument.label == "out" else _TEXT_COLOR,
        )

        child_ids = {child.statement.id for child in row.children}
        for premise in argument.premises:
            text = layout.statements[premise].text
            if premise in layout.inline_premises:
                line = add_element(group, "g", data_statement=premise, data_argument=layout.inline_premises[premise].id)
                add_element(line, "circle", cx=_INDENT + 3, cy=y + 9, r=1.7, fill=_MUTED_COLOR)
                y = _add_wrapped_text(line, text, _INDENT + 10, y + 1, _SMALL_FONT_SIZE, _MUTED_COLOR)
            elif premise not in child_ids:
                text = f"{self._captions['premise']} {layout.boxes[premise].number}: {text}"
                y = _add_wrapped_text(
                    add_element(group, "g", data_statement=premise),
                    text,
                    _INDENT,
                    y + 1,
                    _SMALL_FONT_SIZE,
                    _MUTED_COLOR,
                )
        for attack in row.attacks:
            attacker = layout.boxes[layout.get_conclusion_id(attack.source)]
            line = add_element(group, "g", data_source=attack.source, data_target=attack.target)
            label = layout.rows[attack.source].argument.label
            self._draw_label_icon(line, label, _INDENT + 5, y + 10, 0.62)
            text = f"{self._captions[attack.kind]} {attacker.number}: {attacker.statement.text}"
            y = _add_wrapped_text(
                line, text, _INDENT + 14, y + 2, _SMALL_FONT_SIZE, _MUTED_COLOR if label == "out" else _ATTACK_COLOR
            )
        background.set("height", f"{y + 6 - top:.1f}")
        return y + 6
