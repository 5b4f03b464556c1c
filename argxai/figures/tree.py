"""Render a decision tree as SVG, with the root on the left. Groups are identified by letter as well as colour."""

from xml.etree.ElementTree import Element

from argxai.figures.map_layout import wrap_text
from argxai.figures.svg import add_element, serialize_svg
from argxai.schema.embeddings import Comparison, Node
from argxai.schema.messages import Messages

_NODE_WIDTH, _GUTTER, _GAP, _PADDING, _MARGIN = 196, 30, 10, 9, 4
_FONT_SIZE, _LINE_HEIGHT, _BAR_ROW_HEIGHT, _FOOTER_HEIGHT = 12.5, 16, 16, 21
_TEXT_COLOR, _MUTED_COLOR, _EDGE_COLOR, _BAR_BACKGROUND_COLOR = "#1b1f24", "#57606a", "#8795a1", "#e3e8ed"
_GROUP_COLORS = {"a": ("#14507a", "#e4eef6"), "b": ("#a04a00", "#fdf0e1")}


def draw_tree(comparison: Comparison, messages: Messages) -> str:
    """Return a self-contained SVG without ids, scripts or style sheets. Leaves have a `data-argument` attribute.

    Args:
        comparison: Supplies the tree, and the label of each leaf's argument.
        messages: Supplies the captions.
    """
    return serialize_svg(_TreeRenderer(comparison, messages).build_svg())


class _TreeRenderer:
    def __init__(self, comparison: Comparison, messages: Messages) -> None:
        """Create an empty SVG.

        Args:
            comparison: Supplies the tree and the arguments' labels.
            messages: Supplies the captions.
        """
        self._root, self._messages = comparison.tree, messages
        self._labels = {argument.id: argument.label for argument in comparison.graph.arguments}
        self._svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif"})
        self._max_x = 0
        self._line_cache: dict[str, list[str]] = {}

    def build_svg(self) -> Element:
        """Return the SVG element with all nodes and edges."""
        add_element(self._svg, "title", self._messages.format("tree.title"))
        height = self._compute_subtree_height(self._root) + 2 * _MARGIN
        self._draw_subtree(self._root, _MARGIN, _MARGIN)
        width = self._max_x + _MARGIN
        self._svg.attrib |= {"width": str(width), "height": f"{height:g}", "viewBox": f"0 0 {width} {height:g}"}
        return self._svg

    def _wrap_node_text(self, node: Node) -> list[str]:
        if node.text not in self._line_cache:
            printable_text = "".join(filter(str.isprintable, node.text))
            self._line_cache[node.text] = wrap_text(printable_text, _FONT_SIZE * 1.06, _NODE_WIDTH - 2 * _PADDING)
        return self._line_cache[node.text]

    def _compute_node_height(self, node: Node) -> int:
        return (
            2 * _PADDING
            + len(self._wrap_node_text(node)) * _LINE_HEIGHT
            + 2 * _BAR_ROW_HEIGHT
            + (_FOOTER_HEIGHT if node.argument else 0)
        )

    def _compute_subtree_height(self, node: Node) -> float:
        return max(
            self._compute_node_height(node),
            sum(self._compute_subtree_height(child) + _GAP for child in node.children) - _GAP,
        )

    def _draw_subtree(self, node: Node, left: int, top: float) -> float:
        """Draw a node and its descendants.

        Returns:
            The y coordinate of the node's centre.
        """
        center_y, right = top + self._compute_subtree_height(node) / 2, left + _NODE_WIDTH
        self._max_x = max(self._max_x, right)
        for child in node.children:
            child_center_y = self._draw_subtree(child, right + _GUTTER, top)
            edge_path = f"M{right} {center_y:g}h{_GUTTER / 2:g}V{child_center_y:g}h{_GUTTER / 2:g}"
            add_element(self._svg, "path", d=edge_path, fill="none", stroke=_EDGE_COLOR, stroke_width=1.5)
            top += self._compute_subtree_height(child) + _GAP
        self._draw_node(node, left, center_y - self._compute_node_height(node) / 2)
        return center_y

    def _draw_node(self, node: Node, left: int, top: float) -> None:
        is_accepted = self._labels.get(node.argument or "") == "in"
        stroke_color, fill_color = _GROUP_COLORS[node.group] if is_accepted else (_EDGE_COLOR, "#fff")
        box = add_element(
            self._svg, "g", transform=f"translate({left} {top:g})", font_size=_FONT_SIZE, fill=_TEXT_COLOR
        )
        dash_pattern = "4 3" if node.argument and not is_accepted else "none"
        add_element(
            box,
            "rect",
            width=_NODE_WIDTH,
            height=self._compute_node_height(node),
            rx=7,
            fill=fill_color,
            stroke=stroke_color,
            stroke_dasharray=dash_pattern,
        )
        y, heading = _PADDING - 4, add_element(box, "text", font_weight="bold")
        for line in self._wrap_node_text(node):
            add_element(heading, "tspan", f"{line} ", x=_PADDING, y=(y := y + _LINE_HEIGHT))
        y += 2
        for group, count, total_count in (("a", node.a, self._root.a), ("b", node.b, self._root.b)):
            y += _BAR_ROW_HEIGHT
            add_element(box, "text", f"{group.upper()} ", x=_PADDING, y=y, fill=_MUTED_COLOR)
            for width, color in ((110.0, _BAR_BACKGROUND_COLOR), (110 * count / total_count, _GROUP_COLORS[group][0])):
                add_element(box, "rect", x=_PADDING + 16, y=y - 9, width=width, height=8, rx=2, fill=color)
            add_element(box, "text", f"{count} ", x=_NODE_WIDTH - _PADDING, y=y, text_anchor="end")
        if node.argument:
            box.set("data-argument", node.argument)
            verdict = self._messages.format("tree.in" if is_accepted else "tree.out", group=node.group.upper())
            add_element(
                box,
                "text",
                verdict,
                x=_PADDING,
                y=y + _FOOTER_HEIGHT,
                fill=stroke_color if is_accepted else _MUTED_COLOR,
                font_weight="bold",
            )
