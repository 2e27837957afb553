"""Trains the tiny models of the current format on the bundled samples."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lemmaflow import Lemmatizer
from lemmaflow.runtime.model_file import FORMAT

SAMPLES = Path(__file__).resolve().parents[2] / "lemmaflow/corpus/samples"
# A model records where its data lay, so the paths are relative.
SHARED = (
    "data=files data.train=english/train.tsv data.dev=english/dev.tsv data.test=english/test.tsv "
    "data.extra_sources=[{name:terms,train:french_expressions/train.tsv,test:french_expressions/test.tsv}] "
    "logger=none model.sizes.char_embedding=8 model.sizes.context_hidden=8"
)
MODELS = {
    "ranker": "model.sizes.char_hidden=8 model.sizes.char_backward=8 model.word_size=8 model.head.candidate_size=8 "
    "model.head.hidden_size=8 model.head.name_buckets=64 model.head.agreement_size=2 trainer.max_epochs=5",
    "bgru_bgru": "model.sizes.char_hidden=16 model.head.rank=2 embeddings.vectors.dim=4 "
    "embeddings.vectors.max_ngrams=300 trainer.max_epochs=15",
    "mwe_attention": "model.sizes.char_hidden=24 model.head.hidden_size=32 model.head.attention_size=16 "
    "model.head.embedding_size=8 model.udpipe_baseline=false model.dropout=0 trainer.max_epochs=30",
}
SENTENCES = [["The", "children", "walked", "past", "two", "Żorbs", "in", "1987", "."], ["She", "carries", "boxes"]]
EXPRESSIONS = ["cartes bleues", "portes vertes", "chefs d’équipe", "chiens-loups"]

if __name__ == "__main__":
    folder = Path(__file__).resolve().parent / str(FORMAT)
    folder.mkdir()
    for model, overrides in MODELS.items():
        with tempfile.TemporaryDirectory() as run:
            command = [sys.executable, "-m", "lemmaflow", "train", f"model={model}", *f"{SHARED} {overrides}".split()]
            subprocess.run([*command, f"output_dir={run}"], check=True, cwd=SAMPLES)
            shutil.copy(Path(run, "best.ckpt"), folder / f"{model}.ckpt")
            lemmatizer = Lemmatizer.load(shutil.copy(Path(run, "model.lemmaflow"), folder / f"{model}.lemmaflow"))
        expected = {"sentences": SENTENCES, "lemmas": lemmatizer.lemmatize(SENTENCES), "expressions": EXPRESSIONS}
        expected["expression_lemmas"] = lemmatizer.lemmatize_expressions(EXPRESSIONS)
        (folder / f"{model}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")
