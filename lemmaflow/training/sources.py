"""From data configs to loaded corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lemmaflow.corpus.datasets import Corpus, DataFile, deriving_expressions, describe_file, load_corpus
from lemmaflow.corpus.headwords import read_headwords
from lemmaflow.corpus.named import NamedCorpus, locate
from lemmaflow.corpus.resources import Resources
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.languages.plain_lemmas import rule_for, with_plain_lemmas
from lemmaflow.languages.word_lists.sources import WordListSource, required_sources, usual_spellings
from lemmaflow.training.config.schema import SourceConfig, paths_of
from lemmaflow.training.pretrained import udpipe

_READING_KEYS = ("format", "encoding", "form_column", "lemma_column", "word_tags_column", "sheet", "layout", "language")


@dataclass
class LoadedData:
    corpora: list[Corpus]
    resources: Resources
    files: list[DataFile]


def load_data(sources: Sequence[SourceConfig]) -> LoadedData:
    """Loads all corpora, and the first source's word lists and evidence. Simple words serve as a dictionary too."""
    main = sources[0]
    word_lists = _word_lists(main)
    corpora = load_corpora(sources)
    options = ReadOptions(encoding=main.encoding, skip_malformed=bool(main.skip_malformed))
    paths = {part: paths_of(getattr(main, part)) for part in ("dictionary", "headwords", "raw_text")}
    simple_words = [record for corpus in corpora for record in corpus.parts.get("words", [])]
    headwords = {word: kind for path in paths["headwords"] for word, kind in read_headwords(path, options).items()}
    files = [file for corpus in corpora for file in corpus.files]
    files += [describe_file(main.name, part, path) for part, found in paths.items() for path in found]
    resources = Resources(
        simple_words=simple_words,
        dictionary_files=paths["dictionary"],
        word_lists=word_lists,
        headwords=headwords,
        raw_text=paths["raw_text"],
        options=options,
        audits_lemmas=bool(main.plain_lemmas),
    )
    return LoadedData(corpora, resources, files)


def _word_lists(source: SourceConfig) -> list[WordListSource]:
    return required_sources(source.word_lists, source.commercial) if source.word_lists else []


def load_corpora(sources: Sequence[SourceConfig], testing: bool = False) -> list[Corpus]:
    """Loads a corpus for each source. With `testing`, only the test parts are read."""
    corpora: list[Corpus] = []
    for source in sources:
        files = files_of(source, testing)
        if not testing and not corpora and "train" not in files:
            raise LemmaflowError(f"data={source.name} has no training file. Name one: data.train=FILE")
        if source.word_ratio == 0 or sources[0].word_ratio == 0:
            files.pop("words", None)
        corpus = load_corpus(source.name, files, read_options(source), source.unit, source.convention or source.name)
        corpus.has_no_dev, corpus.ignore_case = source.dev == [], bool(source.ignore_case)
        if source.plain_lemmas:
            spellings = usual_spellings(_word_lists(sources[0]))
            for part, records in corpus.parts.items():
                corpus.parts[part] = with_plain_lemmas(records, source.treebank, spellings)
        if source.derive_expressions and "train" in corpus.parts:
            corpus = deriving_expressions(corpus)
        if source.tagger:
            tagger = udpipe.Tagger(Path(source.tagger).expanduser(), bool(source.tagger_features))
            corpus.parts |= {part: tagger.tag(records) for part, records in corpus.parts.items() if part != "words"}
        taken = sum(other.name.partition("+")[0] == corpus.name for other in corpora)
        corpora.append(replace(corpus, name=f"{corpus.name}+{taken}") if taken else corpus)
    return corpora


def read_options(source: SourceConfig) -> ReadOptions:
    options = ReadOptions(**{key: getattr(source, key) for key in _READING_KEYS})
    in_misc = rule_for(source.treebank).in_misc if source.plain_lemmas else None
    return replace(options, skip_malformed=bool(source.skip_malformed), lemma_in_misc=in_misc)


def files_of(source: SourceConfig, testing: bool) -> dict[str, list[Path]]:
    """Gives a source's files by part. A file that the user names takes the place of that part of a named corpus."""
    files: dict[str, list[Path]] = {}
    tests = paths_of(source.test)
    if source.corpus and not (testing and tests):
        named = locate(NamedCorpus(**source.corpus), source.root)
        files = {part: paths for part, paths in named.items() if not (tests and part.startswith("test"))}
    for part in ("train", "dev", "words"):
        if paths := paths_of(getattr(source, part)):
            files[part] = paths
    names = [path.name.partition(".")[0] for path in tests]
    if len(set(names)) < len(names):
        names = [str(number) for number in range(1, len(tests) + 1)]
    files |= {f"test-{name}" if len(tests) > 1 else "test": [path] for name, path in zip(names, tests, strict=True)}
    return {part: paths for part, paths in files.items() if not testing or part.startswith("test")}
