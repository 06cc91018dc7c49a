"""The theme's colours against WCAG 2's level AA."""

import numpy as np
import pytest

from hmlc_dashboard.drawing import theme

THEMES = pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])


def contrast(*colours):
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ [0.2126, 0.7152, 0.0722])
    return (lighter + 0.05) / (darker + 0.05)


def test_the_measure_gives_the_standards_own_figures():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


@THEMES
def test_text_stands_out_from_both_backgrounds(colours):
    for name in colours.keys() - {"paper", "wash"}:
        assert min(contrast(colours[name], colours[ground]) for ground in ("paper", "wash")) >= 4.5, name


@THEMES
def test_marks_stand_out_from_both_backgrounds(colours):
    for mark in [*theme.CATEGORIES, theme.GREY]:
        assert min(contrast(mark, colours[ground]) for ground in ("paper", "wash")) >= 3, mark
