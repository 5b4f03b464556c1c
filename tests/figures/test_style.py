from matplotlib.layout_engine import ConstrainedLayoutEngine

from argxai.figures.style import DeterministicLayout, render_figure


def draw_subplots(figure):
    figure.set_layout_engine(DeterministicLayout())
    for axes in figure.subplots(2, 2).flat:
        axes.plot([0, 1], [1, 0])


def test_svg_output_ignores_layout_rounding_error(monkeypatch):
    expected, original_execute = render_figure(draw_subplots, (4, 3), "svg"), ConstrainedLayoutEngine.execute

    def execute_with_offset(engine, figure):
        original_execute(engine, figure)
        for axes in figure.axes:
            axes.set_position(axes.get_position().translated(1e-14, 1e-14))

    monkeypatch.setattr(ConstrainedLayoutEngine, "execute", execute_with_offset)
    assert render_figure(draw_subplots, (4, 3), "svg") == expected
