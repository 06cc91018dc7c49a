import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmlc_core as hc
from hmlc_core.datasets.typed_examples import random_example, read_example


@pytest.mark.parametrize(
    "text",
    [
        "A = 0.4\nB = -0.2\nD = 0.9 under A, B",
        "\ufeffA: .4\r\n\r\nB −0,2  # a remark\r\nD=9e-1 UNDER A;B\r\n",
        "A\t0.4\nB\u00a0=\u00a0-0.2\n  D = 0.9, under A and B ",
    ],
)
def test_everyday_typing_gives_one_result(text):
    example = read_example(text)
    assert example.hierarchy == hc.Hierarchy.from_edges([("A", "D"), ("B", "D")], ["A", "B", "D"])
    assert example.scores.tolist() == [0.4, -0.2, 0.9]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A = 1 under B\nB = 2 under A", "cycle: A → B → A"),
        ("A = 1\nB = 2 under a", "Line 2 puts “B” under “a”"),
        ("A = 1\n\nB = high", "Line 3"),
        ("A = 1\nB = 2 undr 1", "Line 2"),
        ("A = 1\nA = 2", "second score"),
        ("A = 1e999", "too large"),
        ("# nothing", "between 1 and 60"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(hc.InputError, match=cause):
        read_example(text)


@given(st.lists(st.sampled_from(["A", "B", " = ", "1", ".5", " under ", ",", "\n", "(", ") ", "#", "-", "e"])))
def test_any_text_is_read_or_refused(parts):
    try:
        example = read_example("".join(parts))
    except hc.InputError:
        return
    assert hc.select(example.scores, example.hierarchy, L=1).sum() == pytest.approx(1)


@given(st.integers(0, 10**6), st.integers(4, 20), st.booleans())
def test_a_seed_gives_one_example_of_the_asked_shape(seed, size, tree):
    text = random_example(seed, size, tree=tree)
    assert text == random_example(seed, size, tree=tree)
    assert (len(read_example(text).hierarchy), read_example(text).hierarchy.is_tree) == (size, tree)


@pytest.mark.parametrize(
    ("parents", "expected"),
    [
        ("A (salt, pepper and oil)", ["A"]),
        ("A (salt, pepper and oil) and growth under stress", ["A", "growth under stress"]),
        ("cats and dogs, A", ["A", "cats and dogs"]),
        ("cats and A", ["A", "cats"]),
        ("cats, and salt, pepper and oil", ["A", "cats"]),
    ],
)
def test_a_parent_is_found_by_any_name_that_its_line_gives(parents, expected):
    top = "A (salt, pepper and oil) = 1\ncats = 2\ncats and dogs = 3\ngrowth under stress = 4"
    h = read_example(f"{top}\nD = 5 under {parents}").hierarchy
    assert [h.labels[parent] for parent in h.parents(4)] == expected
