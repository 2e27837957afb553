"""All the work on a word that does not depend on its sentence. The form cache keeps the result."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmaflow.heads.codec import PreparedForms, RunStage
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.runtime.form_cache import FormBatch
from lemmaflow.text.arrays import Arrays
from lemmaflow.text.records import nfc

_FORMS_AT_ONCE = 640
_FORMS_IN_BATCH = 128  # so that the network's activations fit the CPU cache, which saves a quarter of its time


@dataclass
class FormEncoder:
    preprocessor: Preprocessor
    run: RunStage
    # If given, it keeps what the codec has prepared, for reuse by later encoders that differ only in their weights.
    prepared: dict[tuple[str, ...], PreparedForms] | None = None

    def batches(self, forms: list[str]) -> Iterator[FormBatch[Any]]:
        """Encodes any number of forms. Those of one length go together, which saves padding."""
        forms = sorted(forms, key=len)
        count = -(-len(forms) // _FORMS_AT_ONCE)
        for number in range(count):
            yield self.encode(forms[len(forms) * number // count : len(forms) * (number + 1) // count])

    def encode(self, words: list[str]) -> FormBatch[Any]:
        composed, spelling = [nfc(word) for word in words], self.preprocessor.spelling
        typed = self.preprocessor.usual_forms(composed)
        forms = [spelling.read(form) for form in typed]
        prepared = self._prepare(forms)
        encoded = self._run_network(prepared.inputs | self.preprocessor.embedding_inputs(forms))
        rows = self.preprocessor.codec.cache_rows(prepared, encoded)
        lost_letters = [
            word != old or (old != new and spelling.has_own_letters(old))
            for word, old, new in zip(composed, typed, forms, strict=True)
        ]
        return FormBatch(words, rows, np.array(lost_letters))

    def _prepare(self, forms: list[str]) -> PreparedForms:
        if self.prepared is None:
            return self.preprocessor.codec.prepare(forms)
        if (key := tuple(forms)) not in self.prepared:
            self.prepared[key] = self.preprocessor.codec.prepare(forms)
        return self.prepared[key]

    def _run_network(self, inputs: Arrays) -> Arrays:
        batches = [slice(start, start + _FORMS_IN_BATCH) for start in range(0, len(inputs["lengths"]), _FORMS_IN_BATCH)]
        if len(batches) == 1:
            return self.run("forms", inputs)
        parts = [self.run("forms", {name: values[batch] for name, values in inputs.items()}) for batch in batches]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
