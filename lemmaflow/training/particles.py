"""Learning from a treebank's trees which particles belong to a verb, and from the word lists which verbs exist."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.knowledge.word_classes import WordClass
from lemmaflow.languages.plain_lemmas import distant_particles, has_particle
from lemmaflow.model.particles import Particles
from lemmaflow.segmenter.linear import Classifier
from lemmaflow.segmenter.vocabulary import Vocabulary
from lemmaflow.text.records import Record
from lemmaflow.training.classifiers import Examples, learn_classifier

_FEWEST_LINKS = 10
# A particle that the trees lack is a common word that makes several headwords.
_FEWEST_VERBS, _COMMON = 2, 4.0
_NEVER_PARTICLE = WordClass.PRON | WordClass.DET | WordClass.CCONJ
_COST = 0.2


def without_particles(record: Record) -> Record:
    """Takes distant particles out of their verbs' lemmas, since the network reads each form's lemma off its letters."""
    lemmas = list(record.lemmas)
    for verb, particle in _links(record):
        lemmas[verb] = str(record.lemmas[verb])[len(record.words[particle]) :]
    return replace(record, lemmas=tuple(lemmas)) if lemmas != list(record.lemmas) else record


def _links(record: Record) -> list[tuple[int, int]]:
    return [(verb, particle) for verb, particle in distant_particles(record) if has_particle(record, verb, particle)]


def learn_particles(records: Sequence[Record], knowledge: Knowledge) -> Particles | None:
    """Learns to join particles, unless the records' lemmas hardly ever have one."""
    parsed = [record for record in records if record.dependencies]
    attested = [(record.words[p].lower(), str(record.lemmas[v])) for record in parsed for v, p in _links(record)]
    if len(attested) < _FEWEST_LINKS:
        return None
    vocabulary = Vocabulary.learn(parsed)
    commonest = partial(_commonest_class, parsed, vocabulary)
    verbs = _verbs_by_particle(attested, knowledge)
    particles = Particles(verbs, vocabulary, commonest("VERB") + commonest("AUX"), commonest("CCONJ"), Classifier())

    examples = Examples()
    for record in parsed:
        lemmas = [lemma or "_" for lemma in without_particles(record).lemmas]
        gold = _links(record)
        for link in particles.possible(record.words, lemmas):
            examples[particles.features(record.words, lemmas, link), link[:2] in gold] += 1
    return replace(particles, classifier=learn_classifier(examples, _COST))


def _commonest_class(records: Sequence[Record], vocabulary: Vocabulary, upos: str) -> str:
    """Finds the vocabulary's character for a part of speech."""
    words = (word for r in records for word, tags in zip(r.words, r.gold_tags, strict=True) if tags.upos == upos)
    counts = Counter(vocabulary.describe(word.lower())[0] for word in words)
    del counts["?"]
    return max(counts, key=counts.__getitem__, default="")


def _verbs_by_particle(attested: list[tuple[str, str]], knowledge: Knowledge) -> dict[str, str]:
    """Splits each headword that ends as verbs do into a common word and another headword."""
    endings = {lemma[-2:] for _, lemma in attested}
    headwords = {word for word in knowledge.headwords() if word[-2:] in endings}
    verbs: dict[str, set[str]] = defaultdict(set)
    for particle, lemma in attested:
        verbs[particle].add(lemma[len(particle) :])
    in_trees = set(verbs)
    for word in headwords:
        for length in range(2, len(word) - 1):
            if word[length:] in headwords:
                verbs[word[:length]].add(word[length:])

    common = (word for word in verbs if len(verbs[word]) >= _FEWEST_VERBS and knowledge.frequency(word) >= _COMMON)
    particles = in_trees | {word for word in common if not knowledge.classes(word) & _NEVER_PARTICLE}
    return {particle: " ".join(sorted(verbs[particle])) for particle in sorted(particles)}
