import json

import pytest

from hmlc_dashboard.player.scene import Scene


@pytest.mark.parametrize("numbers", [set(), {3}, {0, 1, 2, 5, 7, 8}, {-1.0, 0.0, 0.25, 1.0}])
def test_a_set_in_a_condition_travels_as_ranges_that_hold_it_and_nothing_else(numbers):
    scene = Scene()
    scene.say("slot", {"v": numbers}, "text")
    ranges = json.loads(scene.json)["slots"]["slot"][0][0]["v"]["among"]
    candidates = [k / 4 for k in range(-8, 40)] if 0.25 in numbers else range(-2, 10)
    assert {value for value in candidates if any(low <= value <= high for low, high in ranges)} == numbers
