"""A stand-in for a model, whose lemmas and tags are given. A model wrote these words and their labels."""

from lemmaflow.segmenter.segmenter import DEFAULT_SEGMENT
from lemmaflow.terms.discovery import TermOptions, collect_texts, discover
from lemmaflow.text.words import ScoredLemma, Tags

_FEATURES = {"Sing": "Number", "Plur": "Number", "Masc": "Gender", "Fem": "Gender", "Part": "VerbForm", "Cmp": "Degree"}


class TaggedModel:
    """`words` has items such as `sił/siła/NOUN/Gen,Plur`. `expressions` has the proposals for each, the best first."""

    has_tags = True

    def __init__(self, words, expressions=None):
        self.knows_expressions, self._expressions, self._words = expressions is not None, expressions, {}
        for form, lemma, upos, *values in (item.split("/") for item in words.split()):
            feats = [f"{_FEATURES.get(value, 'Case')}={value}" for value in "".join(values).split(",") if value]
            self._words[form.lower()] = lemma, Tags(upos, "", "|".join(sorted(feats)))

    def knows(self, word):
        return word in self._words

    def frequencies(self, words):
        return [0.0] * len(words)

    def segment(self, text, markup=True):
        return DEFAULT_SEGMENT(text)

    def tagged(self, sentences):
        for sentence in sentences:
            found = [
                self._words.get(form.lower(), (form, Tags("AUX" if form.isalpha() else "PUNCT"))) for form in sentence
            ]
            yield [lemma for lemma, _ in found], [own for _, own in found]

    def rank_expressions(self, expressions, n_best=5):
        proposals = (self._expressions.get(text, [text]) for text in expressions)
        return [[ScoredLemma(lemma, 0.6 / 3**rank) for rank, lemma in enumerate(own)] for own in proposals]

    def entries(self, *texts):
        """Gives the entries of all candidates by their base forms."""
        found = discover(self, collect_texts(self, texts), TermOptions(all_candidates=True))
        return {entry.term.term: entry for entry in found}
