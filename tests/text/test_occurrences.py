import pytest

from lemmaflow.text.occurrences import Occurrence

FOUND = Occurrence.at("sunt Belgae , propterea quod a cultu".split(), 4)


@pytest.mark.parametrize(
    ("context", "covers"),
    [
        ("Belgae, propterea [quod]", True),
        ("Belgae , propterea [quod] a", True),
        ("terea [quod]", False),
        ("[quod] ab", False),
    ],
)
def test_a_typed_context_matches_by_whole_words_however_its_marks_are_spaced(context, covers):
    assert Occurrence.parse("quod", context).covers(FOUND) == covers
