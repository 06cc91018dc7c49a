"""The example inputs that load with no options."""

import json

from tests.support.paths import ROOT

INPUTS = ROOT / "tests/core/formats/inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text())
CASES = [name for name, expected in EXPECTED.items() if not {"refused", "or_refused"} & expected.keys()]
