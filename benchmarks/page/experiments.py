"""The experiments behind docs/results.md. Each writes `metrics.json` into a folder of its own name."""

from dataclasses import dataclass
from pathlib import Path

LANGUAGES = {"french": "fr", "english": "en", "polish": "pl", "hungarian": "hu", "latin": "la"}
FURTHER_TREEBANKS = {
    "zh": "UD_Chinese-GSDSimp",
    "nl": "UD_Dutch-Alpino",
    "fi": "UD_Finnish-TDT",
    "de": "UD_German-GSD",
    "it": "UD_Italian-ISDT",
    "ja": "UD_Japanese-GSD",
    "ko": "UD_Korean-Kaist",
    "pt": "UD_Portuguese-Bosque",
    "ru": "UD_Russian-GSD",
    "es": "UD_Spanish-AnCora",
}
# The peers that have lemmas for ready-cut words of the language.
SPACY = {code: f"spacy:{code}_core_news_md" for code in "fr pl nl fi de it ko pt es".split()}
SPACY["en"] = "spacy:en_core_web_md"
WITHOUT_SIMPLEMMA = ("zh", "ja", "ko")
WITH_TRANSFORMER = ("french", "hungarian")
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
        settings = ["model=ranker_small", f"data.word_lists={LANGUAGES[corpus]}", "data.plain_lemmas=true"]
        has_dependencies = corpus != "latin"
        return self._train(f"get_{corpus}", f"data={corpus}", *settings, f"data.derive_expressions={has_dependencies}")

    def _get(self, treebank: str) -> Experiment:
        """The work folder is also the cache, where `get` stores its run."""
        command = ["-m", "lemmaflow", "get", treebank, "trainer.threads=1", f"data.root={self.data}"]
        return Experiment(f"models/{treebank.lower()}", command)

    def _with_own_lemmas(self, model: str, corpus: str) -> Experiment:
        settings = [f"model={model}", f"data={corpus}", f"data.word_lists={LANGUAGES[corpus]}"]
        return self._train(f"listed_{model}_{corpus}", *settings)

    def _headwords(self, code: str, treebank: str) -> Experiment:
        systems = [self._model(f"models/{treebank.lower()}"), *["simplemma"] * (code not in WITHOUT_SIMPLEMMA)]
        systems += [SPACY[code]] if code in SPACY else []
        test = self.data / "ud" / treebank / "test.conllu.gz"
        return self._script(f"headwords_{code}", "headwords", treebank, test, *systems)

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
            self._train("demo", "data=demo", "model.head.forgetting=0.6"),  # as in the Makefile
            *(self._accuracy("udpipe", corpus, "udpipe") for corpus in LANGUAGES),
            *map(self._get, FURTHER_TREEBANKS.values()),
            *(self._with_own_lemmas("ranker", corpus) for corpus in LANGUAGES),
            *(self._with_own_lemmas("ranker_transformer", corpus) for corpus in WITH_TRANSFORMER),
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
            self._accuracy("demo", "english", self._model("demo")),
            *(self._accuracy("simplemma", corpus, "simplemma") for corpus in LANGUAGES),
            *(self._accuracy("spacy", corpus, SPACY[code]) for corpus, code in LANGUAGES.items() if code in SPACY),
            *(self._headwords(code, treebank) for code, treebank in FURTHER_TREEBANKS.items()),
            self._script("finding", "term_search", got["polish"], polish_test, "--expressions", *terms),
            self._script("search_french", "search_quality", got["french"], french_test, "--snowball", "french"),
            self._script("search_polish", "search_quality", got["polish"], polish_test),
            self._script("routing", "languages", *routed),
        ]

    def timings(self) -> list[Experiment]:
        """These must run alone."""
        models = self._timed_models().values()
        return [
            self._script("library", "library", self._library, *models),
            self._script("french_jobs", "french_jobs", self.data / "acter", self._model("get_french")),
            self._script("ready_cut", "ready_cut", self.data / "evalatin2020/train.conllu.gz", *models),
        ]
