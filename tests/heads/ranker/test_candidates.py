"""The lexicon, the sources of candidates, the features and the jackknife, on a corpus that fits on the page."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from lemmaflow.corpus.resources import Resources
from lemmaflow.heads.ranker.candidates import sources
from lemmaflow.heads.ranker.candidates.proposals import GUESSES, LOOKUPS, Forms
from lemmaflow.heads.ranker.codec import RankerOptions
from lemmaflow.heads.ranker.learning.jackknife import PARTS
from lemmaflow.heads.ranker.lexicon.tables import Position
from lemmaflow.heads.ranker.targets import RankerTargets
from lemmaflow.heads.targets import ALONE, Team
from lemmaflow.text.records import Record, expression, nfc

CORPUS = [
    "flies/fly cries/cry tries/try",
    "saw/see saw/see saw sees/see",
    "gemacht/machen gesagt/sagen gelacht/lachen",
    "hoping/hope iPhones/iPhone Paris",
]


def sentence(text):
    pairs = [word.partition("/") for word in text.split()]
    return Record(tuple(form for form, _, _ in pairs), lemmas=tuple(lemma or form for form, _, lemma in pairs))


def fitted(records, **resources):
    targets = RankerTargets(records, seed=0)
    return targets, targets.fit(RankerOptions(), Resources(**resources), None)


@pytest.fixture(scope="module")
def codec():
    return fitted([*map(sentence, CORPUS), expression("blue flies", "blue fly")])[1]


def features(codec, form, lemma):
    batch = codec.generator.build([form])
    row = batch.features[0, batch.lemmas[0].tolist().index(lemma)]
    return dict(zip(codec.features.column_names, row.tolist(), strict=True))


def test_the_lexicon_counts_by_position(codec):
    lexicon = codec.data.lexicon
    assert codec.knowledge.readings("saw") == ["see", "saw"]
    assert codec.knowledge.readings("unheard") == []
    flies, see = lexicon.ids["flies"], lexicon.ids["see"]
    assert lexicon.counts.as_form[flies].tolist() == [1, 0, 1]
    assert Position.LATER_IN_EXPRESSION == 2
    assert (lexicon.counts.as_lemma[see].sum(), lexicon.counts.distinct_forms[see]) == (3, 2)
    assert lexicon.spelling_of == {"iphone": "iPhone"}


@pytest.mark.parametrize(
    "source, form, lemma",
    [
        (sources.own_lemmas, "saw", "see"),
        (sources.endings, "spies", "spy"),
        (sources.edit_trees, "gekauft", "kaufen"),
        (sources.related_neighbours, "hopefully", "hope"),
    ],
)
def test_each_source_reaches_what_the_others_do_not(codec, source, form, lemma):
    forms = Forms([form], codec.knowledge)
    used = [(LOOKUPS | GUESSES)[name] for name in codec.data.recipe.sources]
    others = [other for other in used if other is not source]
    assert lemma in source(forms, 14).lemmas.tolist()
    if source is not sources.own_lemmas:
        assert not any(lemma in other(forms, 14).lemmas.tolist() for other in others)


def test_candidates_are_distinct_and_keep_digits(codec):
    for form, lemmas in zip(
        ["spies", "b52ies", "3.140"], codec.generator.build(["spies", "b52ies", "3.140"]).lemmas, strict=True
    ):
        found = list(filter(None, lemmas))
        assert form in found
        assert len(set(found)) == len(found)
        assert {"".join(filter(str.isdigit, lemma)) for lemma in found} == {"".join(filter(str.isdigit, form))}


def test_features_say_what_their_names_say(codec):
    seen, new = features(codec, "saw", "see"), features(codec, "spies", "spy")
    assert (seen["own_lemma.is_own"], new["own_lemma.is_own"], new["known_lemma.is_known"]) == (1, 0, 0)
    assert seen["pair_share.on_its_own"] == pytest.approx(2 / 3.5)
    assert seen["known_lemma.distinct_forms"] == pytest.approx(np.log1p(2))
    assert [4 * new[f"edit_size.{name}"] for name in ("removed", "added", "shared")] == [3, 1, 2]
    assert new["ending_rule.share"] > 0.5
    assert new["known_edit.count"] == pytest.approx(np.log1p(3) / 3)
    assert features(codec, "Paris", "paris")["lemma_capitals.first"] == pytest.approx(1 / 1.5)


def test_each_kind_of_outside_evidence_has_its_own_feature(tmp_path):
    (raw := tmp_path / "raw.txt").write_text("A spy met a spy.")
    kinds = {
        "dictionary.has_pair": {"simple_words": [expression("spies", "spy")]},
        "dictionary.is_headword": {"headwords": {"spy": ""}},
        "raw_text.lemma_count": {"raw_text": [raw]},
    }
    records = list(map(sentence, CORPUS))
    for name, resources in kinds.items():
        assert features(fitted(records)[1], "spies", "spy")[name] == 0
        assert features(fitted(records, **resources)[1], "spies", "spy")[name] > 0


def test_a_dictionary_file_goes_into_the_word_lists(tmp_path):
    (dictionary := tmp_path / "a.tsv").write_text("form\tlemma\nspies\tspy\n")
    codec = fitted(list(map(sentence, CORPUS)), dictionary_files=[dictionary])[1]
    assert [features(codec, "spies", lemma)["listed_pair.by_user"] for lemma in ("spy", "spies")] == [1, 0]


@pytest.mark.parametrize("epoch", range(len(PARTS)))
def test_no_word_is_described_by_its_own_sentence(epoch):
    """Each sentence has a word of its own, twice, and one that all have."""
    stems = [first + second for first in "bcdfg" for second in "klmnp"]
    targets, codec = fitted([sentence(f"{stem}xs/{stem}x {stem}xs/{stem}x mice/mouse") for stem in stems])
    corpus = targets.jackknife.corpus(epoch)
    is_own = corpus.inputs["features"][corpus.entries, :, codec.features.column_names.index("own_lemma.is_own")]
    assert is_own.any(axis=1).tolist() == [False, False, True] * len(stems)
    assert corpus.right.any(axis=(1, 2)).all()


def test_two_processes_share_the_jackknife_and_get_what_one_gets():
    records, shares = list(map(sentence, CORPUS)) * 4, []
    with ThreadPoolExecutor(2) as pool:
        both = threading.Barrier(2)

        def exchange(own):
            shares.append(own)
            both.wait(30)
            return shares

        team = [fitted(records)[0] for _ in range(2)]
        list(pool.map(lambda rank: team[rank].prepare(range(1), Team(rank, 2, exchange)), range(2)))
    assert sorted([number for (_, number), _ in share] for share in shares) == [[0, 2, 4, 6], [1, 3, 5, 7]]
    alone = fitted(records)[0].jackknife.corpus(0)
    on_two_cores = fitted(records)[0]
    on_two_cores.prepare(range(1), replace(ALONE, cores=2))
    for corpus in (targets.jackknife.corpus(0) for targets in (*team, on_two_cores)):
        assert corpus.forms == alone.forms
        assert (corpus.right == alone.right).all()
        assert (corpus.inputs["features"] == alone.inputs["features"]).all()


def test_no_rule_takes_an_accent_from_a_foreign_consonant():
    codec = fitted([sentence("kapuban/kapu almában/alma fában/fa dombban/domb zod/zod")])[1]
    candidates = {nfc(lemma) for lemma in codec.generator.build(["Łódźban"]).lemmas[0] if lemma}
    assert "łódź" in candidates
    assert "łódz" not in candidates


def test_stacked_suffixes_get_features_of_their_own():
    stems = [first + second for first in ("kap", "dor", "mel", "sit", "vul") for second in ("ad", "or", "it", "us")]
    words = [f"{stem}{suffix}/{stem}" for stem in stems for suffix in ("", "unk", "ban", "unkat")]
    codec = fitted([sentence(" ".join(words))])[1]
    whole, half, wrong = (features(codec, "hegedunkban", lemma) for lemma in ("heged", "hegedunk", "hegedunkban"))
    assert whole["suffix_boundary.share_1"] > 1.5
    assert half["suffix_boundary.share_1"] > 1.5
    assert whole["suffix_boundary.share_in_stem_1"] < 0.5 < half["suffix_boundary.share_in_stem_1"]
    assert max(wrong["lemma_stays.share"], half["lemma_stays.share"]) < 0.5 < whole["lemma_stays.share"]
    assert "suffix_boundary" not in fitted(list(map(sentence, CORPUS)))[1].data.recipe.features
