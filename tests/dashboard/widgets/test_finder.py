from hmlc_dashboard.widgets.finder import Choices


def test_a_name_is_found_whole_or_by_its_end_however_long_it_is():
    names = ["regulation of " * 7 + "binding", "regulation of " * 40 + "transport", "regulation of " * 40 + "growth"]
    choices = Choices(names, [2, 1, 0])
    assert names[0] in choices.listed
    assert len(choices.listed) == 3 and not choices.all_sent
    assert [choices.find(text) for text in (*names, " GROWTH", "nothing")] == [0, 1, 2, 2, None]
