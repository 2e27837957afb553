"""Which candidates there are, which are one entry, and under what base form, where the tags are right."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tagged_model import TaggedModel

from lemmaflow.terms import candidates

ENGLISH = TaggedModel(
    """heart/heart/NOUN/Sing failure/failure/NOUN/Sing failures/failure/NOUN/Plur HF/HF/NOUN the/the/DET of/of/ADP
    high/high/ADJ higher/high/ADJ/Cmp school/school/NOUN/Sing wind/wind/NOUN/Sing farm/farm/NOUN/Sing
    windfarm/windfarm/NOUN/Sing wind-farm/wind-farm/NOUN/Sing frequency/frequency/NOUN/Sing Smith/Smith/PROPN
    www.heart.org/www.heart.org/NOUN"""
)
FRENCH = TaggedModel(
    """mesures/mesure/NOUN/Fem,Plur de/de/ADP sécurité/sécurité/NOUN/Fem,Sing existantes/existant/ADJ/Fem,Plur
    ressources/ressource/NOUN/Fem,Plur ressource/ressource/NOUN/Fem,Sing humaines/humain/ADJ/Fem,Plur
    humaine/humain/ADJ/Fem,Sing""",
    {
        "mesures de sécurité existantes": ["mesure de sécurité existantes", "mesure de sécurité existante"],
        "ressource humaine": ["ressource humain", "ressource humaine"],
        "ressources humaines": ["ressource humaine"],
    },
)
POLISH = TaggedModel(
    """sił/siła/NOUN/Gen,Plur,Fem siłach/siła/NOUN/Loc,Plur,Fem siły/siła/NOUN/Nom,Plur,Fem siła/siła/NOUN/Nom,Sing,Fem
    zbrojnych/zbrojny/ADJ/Plur zbrojne/zbrojny/ADJ/Nom,Plur,Fem zbrojna/zbrojny/ADJ/Nom,Sing,Fem
    zbrojni/zbrojny/ADJ/Nom,Plur,Masc obywatel/obywatel/NOUN/Nom,Sing obywatela/obywatel/NOUN/Gen,Sing
    polski/polski/ADJ/Nom,Sing polskiego/polski/ADJ/Gen,Sing rzucie/rzut/NOUN/Loc,Sing dyskiem/dysk/NOUN/Ins,Sing""",
    {
        "Sił Zbrojnych": ["Siła Zbrojna"],
        "Siłach Zbrojnych": ["Siła Zbrojna"],
        "obywatela polskiego": ["obywatel polskie", "obywatel polski"],
        "rzucie dyskiem": ["rzut dysk", "rzut dyskiem"],
    },
)


@pytest.mark.parametrize(
    ("model", "text", "form", "base_form"),
    [
        (
            FRENCH,
            "Les mesures de sécurité existantes.",
            "mesures de sécurité existantes",
            "mesure de sécurité existante",
        ),
        (FRENCH, "Les ressources humaines, nos ressources humaines.", "ressources humaines", "ressources humaines"),
        (
            FRENCH,
            "Les ressources humaines, nos ressources humaines, la ressource humaine.",
            "ressources humaines",
            "ressource humaine",
        ),
        (POLISH, "Bez Sił Zbrojnych, o Siłach Zbrojnych, a Siły Zbrojne.", "Sił Zbrojnych", "Siły Zbrojne"),
        (
            POLISH,
            "Obywatel polski jest.\n\nObywatel polski ma.\n\nBez obywatela polskiego.",
            "Obywatel polski",
            "obywatel polski",
        ),
        (POLISH, "Obywatel polski jest.", "Obywatel polski", "obywatel polski"),
        (FRENCH, "La ressource humaine.", "ressource humaine", "ressource humaine"),
        (POLISH, "O rzucie dyskiem.", "rzucie dyskiem", "rzut dyskiem"),
        (ENGLISH, "Smith was here.", "Smith", "Smith"),
        (ENGLISH, "On Heart Failure, on HEART FAILURE, on heart failures.", "Heart Failure", "heart failure"),
    ],
)
def test_the_base_form_follows_the_documents(model, text, form, base_form):
    assert [name for name, entry in model.entries(text).items() if form in entry.term.forms] == [base_form]


def test_spellings_and_an_introduced_acronym_are_one_entry():
    entries = ENGLISH.entries(
        "A heart failure (HF) is bad.", "So HF is, as heart\nfailures are.", "A wind farm, a wind-farm, a windfarm."
    )
    term = entries["heart failure"].term
    assert (set(term.forms), term.count, term.documents) == ({"heart failure", "heart failures", "HF"}, 4, 2)
    assert entries["heart failure"].acronym == "HF"
    assert "HF" not in entries
    (farm,) = (entry.term for entry in entries.values() if "windfarm" in entry.term.forms)
    assert set(farm.forms) == {"wind farm", "wind-farm", "windfarm"}


def test_an_acronym_loses_only_a_small_s():
    entries = TaggedModel("API/API/NOUN APIs/APIs/NOUN HSTS/HST/NOUN").entries("An API is, APIs are, and HSTS is.")
    assert {name: entry.term.forms for name, entry in entries.items()} == {"API": ("API", "APIs"), "HSTS": ("HSTS",)}


def test_what_stays_apart():
    entries = ENGLISH.entries("A heart failure (HF) is, a high frequency (HF) is, a high school, a higher school.")
    assert {"HF", "high school", "higher school"} <= entries.keys()


def test_a_nested_term_counts_only_where_it_stands_alone():
    entries = ENGLISH.entries("A heart failure is. " * 9, "The heart is.")
    assert [entries[name].term.count for name in ("heart failure", "heart", "failure")] == [9, 1, 0]
    assert entries["heart"].context == "The heart is."
    assert entries["heart"].place.text == 1


def test_no_candidate_crosses_a_heading_or_is_an_address_or_ends_in_another_nouns_adjective():
    assert ENGLISH.entries("On the heart\nFailure is at www.heart.org, of the").keys() == {"heart", "failure"}
    forms = {
        form
        for entry in POLISH.entries("Obywatel polski, " * 5 + "obywatel polskiego").values()
        for form in entry.term.forms
    }
    assert "Obywatel polski" in forms
    assert "obywatel polskiego" not in forms


def test_the_rarest_candidates_go_from_a_large_collection(monkeypatch):
    monkeypatch.setattr(candidates, "MOST_CANDIDATES", 2)
    assert ENGLISH.entries("A heart, a heart, a school, a school, a farm.").keys() == {"heart", "school"}


@pytest.mark.slow
@given(
    st.lists(
        st.lists(st.sampled_from("heart failures ( HF ) of the - . higher \n , Smith 3".split(" "))).map(" ".join),
        max_size=3,
    )
)
def test_every_form_is_in_the_texts(texts):
    spaced = [" ".join(text.split()) for text in texts]
    for entry in ENGLISH.entries(*texts).values():
        assert 0 <= entry.term.score <= 1
        assert all(any(form in text for text in spaced) for form in entry.term.forms)
