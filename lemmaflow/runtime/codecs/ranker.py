"""Candidate lemmas for the ranker and their casings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmaflow.corpus.records import Record, nfc
from lemmaflow.morphology import candidates, casing, features, literals
from lemmaflow.morphology.arrays import Array, Arrays, objects, rank_in_group
from lemmaflow.morphology.candidates import Candidates, Forms
from lemmaflow.morphology.casing import CASINGS, Casing
from lemmaflow.morphology.evidence import Evidence
from lemmaflow.morphology.lexicon import Lexicon
from lemmaflow.runtime.codecs.base import Codec, Ranked, RunStage, Words
from lemmaflow.runtime.codecs.expressions import BEAM, ExpressionSearch

MAX_CHARACTERS = 32  # the encoder reads the end of a longer word; edits still see all of it
BLOCKED = -1e4  # the score of what cannot be; it fits half precision


class RankerCodec(Codec):
    name = "ranker"
    default_options = {"candidates": 14, "finalists": 6, "name_buckets": 16_384}

    def __init__(self, assets: dict[str, Any]) -> None:
        super().__init__(assets)
        self.casing = Casing(assets["dotless"])
        self.lexicon = Lexicon(assets["lexicon"])
        self.evidence = Evidence(assets["evidence"])
        self.expressions = ExpressionSearch(assets)
        self.actions = self.expressions.actions

    def form_inputs(
        self, forms: Sequence[str], lexicon: Lexicon | None = None, unlisted: Array | None = None
    ) -> tuple[Arrays, Arrays]:
        """Training passes a `lexicon` built without these forms' sentences, and hides `unlisted` dictionary entries."""
        lexicon = lexicon or self.lexicon
        folded = Forms.look_up([self.casing.fold(form) for form in forms], lexicon, self.evidence)
        if unlisted is not None:
            folded.evidence_ids[unlisted & (self.evidence.lemmas[folded.evidence_ids, 0] > 0)] = 0
        found, fixed = self._propose(forms, folded, lexicon)
        values, names = features.describe(folded, found, lexicon, self.evidence, self.options["name_buckets"])
        characters, lengths = self.alphabet.encode([form[-MAX_CHARACTERS:] for form in folded.strings])
        shapes = np.array([casing.shape(form) for form in forms])

        width = self.options["candidates"]
        places = found.rows * width + rank_in_group(found.rows)

        def by_form(flat: Array) -> Array:
            grid = np.zeros((len(forms) * width, *flat.shape[1:]), flat.dtype)
            grid[places] = flat
            return grid.reshape(len(forms), width, *flat.shape[1:])

        inputs = {
            "characters": characters,
            "lengths": lengths,
            "shapes": shapes,
            "features": by_form(values),
            "names": by_form(names),
            "casings": by_form(self._casings(forms, shapes, found, fixed, lexicon)),
        }
        is_new = (folded.ids == 0) & (self.evidence.lemmas[folded.evidence_ids, 0] == 0)
        is_new_mark = is_new & np.array([literals.is_mark(form) for form in forms])
        return inputs, {"form": objects(forms), "lemmas": by_form(found.lemmas), "is_new_mark": is_new_mark}

    def _propose(self, forms: Sequence[str], folded: Forms, lexicon: Lexicon) -> tuple[Candidates, dict[int, str]]:
        """The candidates; and, by row, the spelling of each form that is no ordinary word."""
        fallback, fixed, protected = list(folded.strings), {}, {}
        for row, (form, text) in enumerate(zip(forms, folded.strings, strict=True)):
            unknown = self.alphabet.unknown_in(text)
            if text.isalpha() and not unknown:
                continue
            if kind := literals.literal_kind(form):
                fixed[row] = literals.rewrite(form, lexicon.rewritings.get(kind))
                fallback[row] = self.casing.fold(fixed[row])
            elif (digits := literals.DIGITS.findall(text)) or unknown:
                protected[row] = digits, unknown
        is_fixed, is_protected = np.zeros((2, len(forms)), bool)
        is_fixed[list(fixed)], is_protected[list(protected)] = True, True

        proposals = candidates.attested(folded, lexicon, self.evidence)
        proposals.append(candidates.given(np.arange(len(forms)), fallback, lexicon))
        for guesses in candidates.guessed(folded, lexicon, self.evidence, self.options["candidates"]):
            allowed = ~is_fixed[guesses.rows]
            for place in np.flatnonzero(is_protected[guesses.rows]).tolist():
                lemma = guesses.lemmas[place]
                kept = literals.DIGITS.findall(lemma), self.alphabet.unknown_in(lemma)
                allowed[place] = kept == protected[guesses.rows[place]]
            proposals.append(guesses if allowed.all() else guesses.where(allowed))
        return candidates.merge(proposals, self.options["candidates"]), fixed

    def _casings(
        self, forms: Sequence[str], shapes: Array, found: Candidates, fixed: dict[int, str], lexicon: Lexicon
    ) -> Array:
        """Which casings each candidate may have, [candidates, casings]. No two of them spell the same."""
        allowed = np.zeros((len(found.rows), len(CASINGS)), bool)
        allowed[:, casing.IN_LOWER] = True
        allowed[:, casing.IN_TITLE] = shapes[found.rows] != casing.UNCASED
        as_typed = {
            row
            for row in np.flatnonzero((shapes != casing.LOWER) & (shapes != casing.UNCASED)).tolist()
            if self.alphabet.unknown_in(self.casing.fold("".join(filter(str.isupper, forms[row]))))
        }
        unusual = (shapes == casing.UPPER) | (shapes == casing.MIXED)
        unusual |= (shapes == casing.LOWER) & np.array([not form[0].islower() for form in forms])
        unusual[[*as_typed, *fixed]] = True
        for place in np.flatnonzero(unusual[found.rows] | lexicon.has_spelling[found.ids]).tolist():
            row, lemma = int(found.rows[place]), found.lemmas[place]
            spellings = [self.spell(forms[row], lemma, way, lexicon) for way in CASINGS]
            allowed[place] = [spellings.index(text) == way for way, text in enumerate(spellings)]
            wanted = spellings[casing.AS_FORM] if row in as_typed else None
            if row in fixed and not lexicon.is_lemma[found.ids[place]]:
                wanted = fixed[row]
            if wanted in spellings:
                allowed[place] &= [text == wanted for text in spellings]
        return allowed

    def spell(self, form: str, lemma: str, way: int, lexicon: Lexicon | None = None) -> str:
        return self.casing.spell(lemma, way, form, (lexicon or self.lexicon).spellings.get(lemma))

    def notes_after(self, notes: Arrays, encoded: Arrays) -> Arrays:
        lemmas = np.take_along_axis(notes["lemmas"], encoded.pop("finalists"), axis=1)
        return {**notes, "lemmas": lemmas, **encoded}

    def decode(self, run: RunStage, words: Words, n_best: int) -> Ranked:
        output = run(
            "score_in_expression" if words.in_expressions else "score",
            {**words.inputs, **words.gather("vector", "keys", "priors")},
        )
        shares = output.pop("probabilities")[:, :-1]  # the last is that of "none of these"
        best = shares.argmax(axis=1)[:, None] if n_best == 1 else np.argsort(-shares, axis=1, kind="stable")[:, :n_best]
        ranked = Ranked.empty(len(shares), n_best)
        ranked.probabilities[:, : best.shape[1]] = np.take_along_axis(shares, best, axis=1)
        finalist, way = np.divmod(best, len(CASINGS))
        for name, values in output.items():
            padded = np.pad(finalist, [(0, 0), (0, n_best - best.shape[1])])
            ranked.extra[name] = values if name == "actions" else np.take_along_axis(values, padded[:, :, None], axis=1)
        possible = words.table["priors"][words.rows[:, None], finalist, way] > BLOCKED / 2
        possible[:, 0] = True
        item, place = np.nonzero(possible)
        rows, way = words.rows[item], way[item, place]
        lemmas = words.table["lemmas"][rows, finalist[item, place]].tolist()
        for n in np.flatnonzero(way).tolist():
            lemmas[n] = self.spell(words.table["form"][rows[n]], lemmas[n], way[n])
        ranked.lemmas[item, place] = objects(lemmas if "".join(lemmas).isascii() else list(map(nfc, lemmas)))
        # A corpus without punctuation teaches nothing about it, and the network would only guess.
        marks = np.flatnonzero(words.table["is_new_mark"][words.rows])
        ranked.settle(marks, words.table["form"][words.rows[marks]])
        return ranked

    def choices_for_word(self, n_best: int) -> int:
        return BEAM

    def peel(self, word: str) -> tuple[str, str, str]:
        if word.isalpha() or self.casing.fold(word) in self.lexicon.ids:
            return "", word, ""
        return literals.peel_punctuation(word)

    def assemble(self, record: Record, words: Ranked, n_best: int) -> list[tuple[str, float]]:
        for place, word in enumerate(record.words):
            is_acronym = word.isupper() and len(word) > 1 and not record.text.isupper()
            if is_acronym and self.casing.fold(self.peel(word)[1]) not in self.lexicon.ids:
                words.settle(place, word)
        return self.expressions.search(record, words, lambda word: not self.alphabet.unknown_in(self.casing.fold(word)))

    def reaches(self, forms: Sequence[str], lemmas: Sequence[str]) -> Array:
        distinct = sorted(set(forms))
        found = dict(zip(distinct, self.form_inputs(distinct)[1]["lemmas"].tolist(), strict=True))
        return np.array([self.casing.fold(lemma) in found[form] for form, lemma in zip(forms, lemmas, strict=True)])
