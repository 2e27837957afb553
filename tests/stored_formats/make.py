"""Trains the tiny models of the installed lemmaflow's format, and records what they answer.

Run it with PYTHONPATH=tests. A model or a record that is already in that format's folder is left as it is.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tiny_encoder
import treebanks
from helpers import word_lines

import lemmaflow
from lemmaflow import Lemmatizer
from lemmaflow.model.migrations import FORMAT
from lemmaflow.model.model_file import ModelFile

HERE = Path(__file__).resolve().parent
SAMPLES = Path(lemmaflow.__path__[0]) / "corpus/samples"
# A model records where its data lay, so the paths are relative.
SHARED = (
    "data=files data.train=english/train.tsv data.dev=english/dev.tsv data.test=english/test.tsv "
    "data.extra_sources=[{name:terms,train:french_expressions/train.tsv,test:french_expressions/test.tsv}] "
    "logger=none model.sizes.char_embedding=8 model.sizes.context_hidden=8"
)
RANKER = (
    "model=ranker model.sizes.char_hidden=8 model.sizes.char_backward=8 model.word_size=8 model.head.candidate_size=8 "
    "model.head.hidden_size=8 model.head.name_buckets=64 model.head.agreement_size=2 trainer.max_epochs=5"
)
MODELS = {
    "ranker_transformer": f"{RANKER} model/word_encoder=transformer model.word_encoder.name=encoder "
    "model.word_encoder.fine_tune=true",
    "ranker_evidence": f"{RANKER} data.dictionary=dictionary.tsv data.headwords=headwords.txt data.raw_text=raw.txt "
    "data.extra_sources=[{name:invented,train:invented.conllu}] data.same_letters=[[u,v]] "
    "model.tagger.context_size=4 model.tagger.hidden_size=8",
    "ranker_word_lists": f"{RANKER} data.word_lists=en data.dictionary=dictionary.tsv data.same_letters=[[u,v]] "
    "data.extra_sources=[{name:invented,train:invented.conllu,derive_expressions:true}] "
    "model.tagger.context_size=4 model.tagger.hidden_size=8",
    "ranker_derived": f"{RANKER} data.extra_sources=[{{name:invented,train:invented.conllu,derive_expressions:true}}] "
    "model.tagger.context_size=4 model.tagger.hidden_size=8",
    "ranker_small": f"{RANKER} model=ranker_small data.word_lists=en model.tagger.hidden_size=8 "
    "data.extra_sources=[{name:invented,train:invented.conllu}]",
    "ranker_layouts": f"{RANKER} model/context_encoder=window data.extra_sources=[{{name:terms,unit:tokens,"
    "train:[french_expressions/train.tsv,layouts.tsv]}]",
    "ranker_suffixes": f"{RANKER} data.train=suffixes.tsv data.dev=null data.extra_sources=[]",
    "bgru_bgru": "model=bgru_bgru model.sizes.char_hidden=16 model.head.rank=2 embeddings.vectors.dim=4 "
    "embeddings.vectors.max_ngrams=300 trainer.max_epochs=15",
    "mwe_attention": "model=mwe_attention model.sizes.char_hidden=24 model.head.hidden_size=32 "
    "model.head.attention_size=16 model.head.embedding_size=8 model.udpipe_baseline=false model.dropout=0 "
    "trainer.max_epochs=30",
}
# The tests of files and commands run these, so they must get plain words right. No checkpoint of theirs is kept.
SMALL = (
    "logger=none model.sizes.char_embedding=16 model.sizes.char_hidden=24 model.sizes.char_backward=12 "
    "model.sizes.context_hidden=16 model.word_size=24 model.head.candidate_size=24 model.head.hidden_size=32 "
    "model.head.name_buckets=512 model.tagger.context_size=12 model.tagger.hidden_size=24 model.dropout=0.1"
)
FIXTURES = {
    "english": f"{SMALL} data=sample",
    "terms": f"{SMALL} data=mwe_sample",
    "treebank": f"{SMALL} data=files data.train=train.conllu data.test=test.conllu trainer.max_epochs=20",
    "german": f"{SMALL} data=files data.train=german.conllu +data.treebank=UD_German-GSD data.plain_lemmas=true "
    "data.dictionary=german.tsv data.derive_expressions=true trainer.max_epochs=16",
    "latin": f"{SMALL} data=latin_files data.train=latin.tsv trainer.max_epochs=16",
}
# The stems of an invented language, which has prefixes, suffixes and names.
STEMS = [a + b + c for a in ("bal", "dor", "kim", "sut", "wen", "frel") for b in "aiou" for c in ("nd", "sk", "m")]
ODD_WORDS = (
    "THE CHILDREN Walked iPhones McDonalds NATO 1987 3.140 1990s 12th 1,300 https://a.example/Cats?id=10s "
    "ola@firma.example 🙂 λόγος ΟΔΟΣ книги किताबें 猫 s es ' -- ?! well-knowns o'clock antidisestablishmentarianisms "
    "snowchildren snowmice snowgebalandt gebalandtish gedorimtish gekimasktish haue gaue leaues houses hovses"
).split()


def inflect(stem):
    """Forms with their lemma, part of speech and features."""
    yield f"ge{stem}t", f"{stem}en", "VERB", "VerbForm=Part"
    yield f"{stem}te", f"{stem}en", "VERB", "Tense=Past"
    yield f"{stem}ami", f"{stem}a", "NOUN", "Number=Plur"
    yield f"{stem}a", f"{stem}a", "NOUN", "Number=Sing"
    yield f"Mc{stem.title()}s", f"Mc{stem.title()}", "PROPN", "Case=Gen"


def write_inputs(folder):
    rng = random.Random(0)
    words = [word for stem in STEMS[::2] for word in inflect(stem)]
    treebank = ""
    for _ in range(60):
        drawn = rng.sample(words, 4)
        treebank += f"# text = {' '.join(word[0] for word in drawn)}.\n"
        for number, (form, lemma, upos, feats) in enumerate([*drawn, (".", ".", "PUNCT", "_")], 1):
            misc = "SpaceAfter=No" if number == 4 else "_"
            treebank += f"{number}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{number - 1}\tnmod\t_\t{misc}\n"
        treebank += "\n"
    listed = [word for stem in STEMS[::3] for word in inflect(stem)]
    layouts = [(f"néo-{stem}s", f"néo{stem}") for stem in STEMS[:20]]
    layouts += [(f"grands {stem}s", f"{stem} grand") for stem in STEMS[:20]]
    layouts += [(f"les {stem}s noirs", f"{stem} noir") for stem in STEMS[:20]]
    stacked = [(stem + one + two, stem) for stem in STEMS[::2] for one in ("", "te", "ing") for two in ("", "ami", "s")]
    texts = {
        "suffixes.tsv": "".join(f"{form}\t{lemma}\n" + "\n" * (n % 5 == 0) for n, (form, lemma) in enumerate(stacked)),
        "invented.conllu": treebank,
        "train.conllu": treebanks.french(),
        "test.conllu": treebanks.french(40, seed=1),
        "german.conllu": treebanks.german(),
        "german.tsv": "form\tlemma\tpos\n" + "".join("\t".join(entry) + "\n" for entry in treebanks.german_entries()),
        "latin.tsv": word_lines(*treebanks.LATIN * 20),
        "dictionary.tsv": "form\tlemma\tpos\n" + "".join("\t".join(word[:3]) + "\n" for word in listed),
        "headwords.txt": "".join(f"{stem}a\n" for stem in STEMS[::5]),
        "raw.txt": " ".join(rng.choice(list(inflect(rng.choice(STEMS))))[0] for _ in range(600)) + ".\n",
        "layouts.tsv": "form\tlemma\n" + "".join(f"{form}\t{lemma}\n" for form, lemma in layouts),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")


def first_column(path):
    return [line.split("\t")[0] for line in path.read_text("utf-8").splitlines() if line]


def questions():
    """About 500 distinct forms in short sentences, and 100 expressions."""
    rng = random.Random(1)
    terms = [text for path in sorted(SAMPLES.glob("french_expressions/*")) for text in first_column(path)[1:]]
    english = [form for part in ("dev", "test") for form in first_column(SAMPLES / f"english/{part}.tsv")]
    invented = [form for stem in STEMS for form, *_ in inflect(stem)]
    french = sorted({word for text in terms for word in text.split() if word.isascii()})
    forms = list(dict.fromkeys([*english, *rng.sample(invented, 130), *rng.sample(french, 60), *ODD_WORDS]))
    forms += [change(form) for form in rng.sample(forms[:250], 15) for change in (str.upper, str.title)]
    expressions = [*rng.sample(terms, 70), "Cartes bleues", "CARTES BLEUES", "(portes vertes)", "chefs d’équipe"]
    for pattern in ("néo-{}s", "grands {}s", "les {}s noirs"):
        expressions += [pattern.format(stem) for stem in STEMS[16:25]]
    return [forms[start : start + 8] for start in range(0, len(forms), 8)], expressions


def record(model):
    def rounded(choices):
        return [[lemma, round(probability, 6)] for lemma, probability in choices]

    lemmatizer, (sentences, expressions) = Lemmatizer.load(model), questions()
    lines = [
        {"sentence": sentence, "choices": list(map(rounded, ranked))}
        for sentence, ranked in zip(sentences, lemmatizer.rank(sentences, 3), strict=True)
    ]
    lines += [
        {"expression": expression, "choices": [rounded(ranked)]}
        for expression, ranked in zip(expressions, lemmatizer.rank_expressions(expressions, 3), strict=True)
    ]
    return "".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines)


def candidates(model):
    """A source can fall silent without moving a probability, where another proposes the same lemmas."""
    forms = [form for sentence in questions()[0] for form in sentence][::3]
    batch = ModelFile.parse(model.read_bytes(), model).preprocessor.codec.generator.build(forms)
    return "".join("\t".join([form, *filter(None, row)]) + "\n" for form, row in zip(forms, batch.lemmas, strict=True))


def train(overrides, model, keeps_checkpoint):
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(shutil.copytree(SAMPLES, Path(scratch, "work")))
        write_inputs(work)
        if "word_encoder" in overrides:
            tiny_encoder.save(work / "encoder")
        command = [sys.executable, HERE / "tiny_word_lists.py", "train", *overrides.split(), "output_dir=run"]
        subprocess.run(command, check=True, cwd=work)
        shutil.copy(work / "run/model.lemmaflow", model)
        if keeps_checkpoint:
            shutil.copy(work / "run/best.ckpt", model.with_suffix(".ckpt"))


if __name__ == "__main__":
    (HERE / str(FORMAT)).mkdir(exist_ok=True)
    for name in sys.argv[1:] or [*MODELS, *FIXTURES]:
        model = HERE / str(FORMAT) / f"{name}.lemmaflow"
        if not model.exists():
            train(FIXTURES.get(name) or f"{SHARED} {MODELS[name]}", model, keeps_checkpoint=name in MODELS)
        if not model.with_suffix(".jsonl").exists():
            model.with_suffix(".jsonl").write_text(record(model), "utf-8")
        if name in ("ranker_evidence", "ranker_word_lists") and not model.with_suffix(".tsv").exists():
            model.with_suffix(".tsv").write_text(candidates(model), "utf-8")
