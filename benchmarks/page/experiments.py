"""The experiments behind docs/results.md. Each writes `metrics.json` into a folder of its own name."""

from dataclasses import dataclass
from pathlib import Path

LANGUAGES = {"french": "fr", "english": "en", "polish": "pl", "hungarian": "hu", "latin": "la"}
CORPORA_OF_2017 = ("bengali", "hindi", "latin", "spanish")
EXPRESSION_SETS = ("fr_dict", "it_dict", "pt_dict", "br_dict", "pl_dict", "pl_corpus")


@dataclass(frozen=True)
class Experiment:
    name: str
    arguments: list[str]  # of Python


@dataclass(frozen=True)
class Plan:
    data: Path
    work: Path

    def _train(self, name: str, *overrides: str) -> Experiment:
        common = ["logger=none", "trainer.threads=1", f"data.root={self.data}", f"output_dir={self.work / name}"]
        return Experiment(name, ["-m", "lemmaflow", "train", *overrides, *common])

    def _like_get(self, corpus: str) -> Experiment:
        settings = [f"data.word_lists={LANGUAGES[corpus]}", "data.plain_lemmas=true", "data.max_words=250000"]
        has_dependencies = corpus != "latin"
        return self._train(f"get_{corpus}", f"data={corpus}", *settings, f"data.derive_expressions={has_dependencies}")

    def _on_corpus(self, model: str, corpus: str, *overrides: str) -> Experiment:
        folds = ["cv.folds=4"] if corpus == "bengali" else []
        return self._train(f"{model}_{corpus}", f"model={model}", f"data={corpus}", *folds, *overrides)

    def _script(self, name: str, script: str, *arguments: object) -> Experiment:
        metrics = self.work / name / "metrics.json"
        return Experiment(name, [f"benchmarks/{script}.py", *map(str, arguments), "--metrics", str(metrics)])

    def _accuracy(self, name: str, corpus: str, system: object) -> Experiment:
        return self._script(f"{name}_{corpus}", "accuracy", corpus, LANGUAGES[corpus], system, "--data", self.data)

    def trainings(self) -> list[Experiment]:
        return [
            *map(self._like_get, LANGUAGES),
            *(self._accuracy("udpipe", corpus, "udpipe") for corpus in LANGUAGES),
            self._script("spacy_latin", "peers", self.data / "corpora/latin", self.work / "spacy_latin/pipeline"),
            self._on_corpus("ranker_fast", "latin"),
            *(self._on_corpus(model, corpus) for model in ("blstm_blstm", "bgru_bgru") for corpus in CORPORA_OF_2017),
            *(self._on_corpus("mwe_attention", name, "model.udpipe_baseline=false") for name in EXPRESSION_SETS),
            *(self._on_corpus("ranker", corpus) for corpus in (*EXPRESSION_SETS, "latin")),
        ]

    def _model(self, name: str) -> Path:
        return self.work / name / "model.lemmaflow"

    def _split(self, corpus: str, part: str) -> Path:
        return self.data / "corpora" / corpus / f"{part}.conllu.gz"

    @property
    def _library(self) -> Path:
        return self.data / "latin_library/texts.txt.gz"

    def _timed_models(self) -> dict[str, str]:
        """Gives each one's argument for the benchmarks of speed, by its name."""
        return {name: f"{name}={self._model(f'{name}_latin')}" for name in ("get", "ranker_fast")}

    def scorings(self) -> list[Experiment]:
        """These use the trained models."""
        got = {corpus: self._model(f"get_{corpus}") for corpus in LANGUAGES}
        terms = [self.data / "mwe" / name / "test.tsv.gz" for name in ("pl_corpus", "pl_dict")]
        routed = [f"{got[corpus]}={self._split(corpus, 'test')}" for corpus in ("french", "english", "polish")]
        polish_test, french_test = self._split("polish", "test"), self._split("french", "test")
        return [
            *(
                self._script(f"ten_libraries_{name}", "library", self._library, model, "--copies", 10)
                for name, model in self._timed_models().items()
            ),
            self._script(
                "discovery", "term_discovery", self.data / "acter", f"en={got['english']}", f"fr={got['french']}"
            ),
            *(self._accuracy("lemmaflow", corpus, got[corpus]) for corpus in LANGUAGES),
            *(self._accuracy("simplemma", corpus, "simplemma") for corpus in LANGUAGES),
            self._script("finding", "term_search", got["polish"], polish_test, "--expressions", *terms),
            self._script("search_french", "search_quality", got["french"], french_test, "--snowball", "french"),
            self._script("search_polish", "search_quality", got["polish"], polish_test),
            self._script("routing", "languages", *routed),
        ]

    def timings(self) -> list[Experiment]:
        """These must run alone."""
        spacy, models = self.work / "spacy_latin/pipeline", self._timed_models().values()
        return [
            self._script("library", "library", self._library, *models, "--spacy", spacy),
            self._script("ready_cut", "ready_cut", self.data / "evalatin2020/train.conllu.gz", *models),
        ]
