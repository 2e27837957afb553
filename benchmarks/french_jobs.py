"""The users' usual jobs on raw French, beside simplemma and spaCy's pretrained pipeline (on Linux).

    python benchmarks/french_jobs.py DATA/acter MODEL

The text is all of ACTER's French. Each job is a fresh process on one thread, from file to file, and its start counts.
spaCy runs without its parser and names. The rounds are interleaved, and each job's best counts.
"""

import gzip
import importlib.util
import json
import sys
import tempfile
from pathlib import Path

from library import cost_of, peer
from reporting import parser_for, report
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from lemmaflow.languages import catalogue

PIPELINE = "fr_core_news_md"


def megabytes(package: str, pattern: str) -> float:
    """Adds up the sizes of an installed package's files."""
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin, f"{package} is not installed."
    return sum(path.stat().st_size for path in Path(spec.origin).parent.rglob(pattern)) / 1e6


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("acter", type=Path)
    parser.add_argument("model", type=Path, help="a model file")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    files = sorted(arguments.acter.glob("fr/*/texts.jsonl.gz"))
    rows = (row for path in files for row in gzip.decompress(path.read_bytes()).splitlines())
    content = "\n\n".join(json.loads(row)["text"] for row in rows)

    with tempfile.TemporaryDirectory() as folder:
        text, glossary = Path(folder, "text.txt"), Path(folder, "glossary.txt")
        text.write_text(content, "utf-8")
        terms = gzip.decompress((arguments.acter / "fr/htfl/terms.tsv.gz").read_bytes()).decode().splitlines()
        glossary.write_text("\n".join(row.partition("\t")[0] for row in terms), "utf-8")

        def ours(command: str, *more: object) -> list[object]:
            output = ["-o", Path(folder, f"{command}.tsv"), "--threads", 1]
            return [sys.executable, "-P", "-m", "lemmaflow", command, arguments.model, *more, text, *output]

        jobs = {
            "lemmatize": ours("lemmatize"),
            "lemmatize --keep content": ours("lemmatize", "--keep", "content"),
            "vocabulary": ours("vocabulary"),
            "terms": ours("terms"),
            "find": ours("find", glossary),
            "simplemma": peer("simplemma", "fr", text),
            "spaCy": peer("spacy", PIPELINE, text),
        }
        rounds = [{name: cost_of(job).cpu_seconds for name, job in jobs.items()} for _ in range(arguments.rounds)]
    figures = {
        "words": len(content.split()),
        "cpu_seconds": {name: min(costs[name] for costs in rounds) for name in jobs},
        "megabytes": {
            "lemmaflow": arguments.model.stat().st_size / 1e6,
            "spaCy": megabytes(PIPELINE, "*"),
            "simplemma": megabytes("simplemma", "fr.*"),
        },
        "languages": {
            "lemmaflow": len({treebank.code for treebank in catalogue.treebanks() if treebank.is_usable}),
            "simplemma": len(SUPPORTED_LANGUAGES),
        },
    }
    report(figures, arguments.metrics)


if __name__ == "__main__":
    main()
