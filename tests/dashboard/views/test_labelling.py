import hmlc_core as hc
from hmlc_core.progress import silent
from hmlc_dashboard.views.review.labelling import learn


def test_the_queue_starts_from_the_names_and_ends_when_every_row_is_answered_or_filled():
    table = hc.Upload("pets.csv", b"id,text\na,my cat purrs all day long\nb,the dog barks at the man\n")
    data = hc.load(table, hc.Upload("tags.csv", b"parent,child\npet,cat\npet,dog\n"))
    assert {row: card.chosen for row, card in learn(data, (), silent).cards.items()} == {"a": ["cat"], "b": ["dog"]}
    assert not learn(data, (hc.Edit("add", "a", "cat"), hc.Edit("fill", "b", "dog", confidence=1)), silent).cards
