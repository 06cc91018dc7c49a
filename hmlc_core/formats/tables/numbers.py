"""Numbers as people type them: with decimal commas, thousands separators, and signs for money and percent."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hmlc_core.formats.cells import NUMBER, Blame, first, parse_numbers, quoted
from hmlc_core.formats.options import UnclearInputError

__all__ = ["DecimalMark", "is_like_number", "typed_numbers"]

WITH_POINT = r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?"
WITH_COMMA = r"[-+]?([0-9]+|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]+)?([eE][-+]?[0-9]+)?"
THIN_SPACE = "[ \u00a0\u202f']"
UNIT_SIGN = "[%$€£¥][ \u00a0\u202f]?|[ \u00a0\u202f][%$€£¥]"
LIKE_NUMBER = re.compile(
    rf"[-−]?([$€£¥] ?)?({NUMBER}|{WITH_POINT}|{WITH_COMMA}|[0-9]{{1,3}}({THIN_SPACE}[0-9]{{3}})+([.,][0-9]+)?)"
    "([ \u00a0\u202f]?[%$€£¥])?"
)


@dataclass(frozen=True)
class DecimalMark:
    """What to make of 1,234. Without a ``sign`` it is refused, and one that is not certain is noted."""

    sign: str = ""
    is_certain: bool = False


def is_like_number(text: str) -> bool:
    """Whether a cell is a number in some spelling."""
    return LIKE_NUMBER.fullmatch(text) is not None


def typed_numbers(cells: pa.Array, mark: DecimalMark, blame: Blame) -> tuple[NDArray[np.float64], str]:
    """The values, NaN where null, and a cell whose reading was a guess, if there is one."""
    units = pc.struct_field(pc.extract_regex(cells, "(?P<sign>[%$€£¥])"), "sign").fill_null("")
    bare = pc.replace_substring_regex(pc.replace_substring(cells, "−", "-"), UNIT_SIGN, "")
    bare = pc.replace_substring_regex(bare, f"([0-9]){THIN_SPACE}([0-9]{{3}})", r"\1\2")
    bare = pc.replace_substring_regex(bare, f"([0-9]){THIN_SPACE}([0-9]{{3}})", r"\1\2")  # matches cannot overlap
    plain, guessed = _with_decimal_points(bare, mark, blame)
    values = parse_numbers(plain, blame)
    signs = np.array(units.to_pylist())
    if (signed := first(signs != "")) is not None:
        # A bare amount is in the column's currency, but a bare 50 beside 50% may be a half or fifty.
        differs = (signs != signs[signed]) & ((signs != "") | ((signs[signed] == "%") & (np.abs(values) > 0)))
        if (bad := first(differs)) is not None:
            one = quoted(cells[bad].as_py())
            other = quoted(cells[signed].as_py())
            raise blame(bad, f"{one} and {other} are in different units.")
    return np.where(signs == "%", values / 100, values), guessed


def _with_decimal_points(cells: pa.Array, mark: DecimalMark, blame: Blame) -> tuple[pa.Array, str]:
    """The cells as Python would write them, and a cell that could be read both ways."""
    numbers = cells.filter(pc.match_substring_regex(cells, f"^({NUMBER}|{WITH_POINT}|{WITH_COMMA})$"))
    fits_point = not pc.match_substring_regex(numbers, f"^({NUMBER}|{WITH_POINT})$").false_count
    fits_comma = not pc.match_substring_regex(numbers, f"^{WITH_COMMA}$").false_count
    row = pc.index(pc.match_substring_regex(cells, "[0-9][.,][0-9]"), True).as_py()
    guessed = ""
    if fits_point and fits_comma and row >= 0:
        cell = cells[row].as_py()
        if "," in cell and not mark.sign:
            cause = blame(row, f"in {quoted(cell)} the comma may mark decimals or thousands.")
            raise UnclearInputError(str(cause), "decimal", 'Or pass decimal="," or decimal=".".')
        fits_comma = mark.sign == ","
        guessed = cell if mark.sign and not mark.is_certain else ""
    if fits_comma:
        return pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", "."), guessed
    return pc.replace_substring(cells, ",", "") if fits_point else cells, guessed
