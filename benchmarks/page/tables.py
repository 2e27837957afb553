"""The tables of the docs. A page holds each between `<!-- table: NAME -->` and `<!-- end -->`."""

import json
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from lemmaflow.files import write_text
from page import published
from page.experiments import CORPORA_OF_2017, EXPRESSION_SETS, FURTHER_TREEBANKS, LANGUAGES, SPACY, WITH_TRANSFORMER

Rows = list[list[str]]  # the first is the header
Read = Callable[[str], Any]  # from a path within the work folder to that file's JSON

_TABLE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_LANGUAGE_NAMES = [corpus.capitalize() for corpus in LANGUAGES]
_OUR_MODELS = {"get": "lemmaflow, `model=ranker_small`", "ranker_fast": "lemmaflow, `model=ranker_fast`"}


def _pair(accuracy: float, unseen: float) -> str:
    return f"{accuracy:.1f} / {unseen:.1f}"


def _test_pair(read: Read, run: str, prefix: str = "") -> str:
    scores = read(f"{run}/metrics.json")["test"]
    return _pair(scores[f"{prefix}accuracy"], scores[f"{prefix}unseen_accuracy"])


def _on_text(read: Read, system: str, corpus: str, text: str) -> str:
    is_measured = system != "spacy" or LANGUAGES[corpus] in SPACY
    return f"{read(f'{system}_{corpus}/metrics.json')[text]:.1f}" if is_measured else ""


def _on_headwords(read: Read, code: str) -> list[str]:
    """Lists the accuracies of lemmaflow, spaCy and simplemma."""
    systems = read(f"headwords_{code}/metrics.json")["systems"]
    scores = [next(iter(systems.values())), systems.get(SPACY.get(code)), systems.get("simplemma")]
    return [f"{score['accuracy']:.1f}" if score else "" for score in scores]


def peers(read: Read) -> Rows:
    systems, jobs = ("lemmaflow", "spacy", "simplemma"), read("french_jobs/metrics.json")
    texts = {
        "french": "French speech",
        "english": "English of unusual genres",
        "polish": "Polish from another treebank",
        "hungarian": "Hungarian fiction",
        "latin": "Latin of Seneca and Tacitus",
    }
    rows = [["", "lemmaflow", "spaCy `md`", "simplemma"]]
    for corpus, text in texts.items():
        rows.append([text, *(_on_text(read, system, corpus, "elsewhere") for system in systems)])
    for code, name in (("fi", "Finnish"), ("de", "German"), ("pt", "Portuguese")):
        rows.append([f"{name}, the treebank's own test set", *_on_headwords(read, code)])
    rates = (jobs["words"] / jobs["cpu_seconds"][job] for job in ("lemmatize", "spaCy", "simplemma"))
    counts = jobs["languages"]["lemmaflow"], published.SPACY_LANGUAGES, jobs["languages"]["simplemma"]
    return [
        *rows,
        ["Words of raw French a second, on one thread", *(f"{round(rate, -3):,.0f}" for rate in rates)],
        ["The French model, in MB", *(f"{size:.1f}" for size in jobs["megabytes"].values())],
        ["Languages", *map(str, counts)],
    ]


def accuracy(read: Read) -> Rows:
    rows = [["Text", "System", *_LANGUAGE_NAMES]]
    for key, text in (("home", "the treebank's own test set"), ("elsewhere", "another kind of text")):
        for system, name in (("lemmaflow", "lemmaflow"), ("udpipe", "UDPipe 1"), ("simplemma", "simplemma")):
            if key == "home" or system == "udpipe":  # `peers` has the others
                scores = [_on_text(read, system, corpus, key) for corpus in LANGUAGES]
                rows.append([text, name, *scores])
    return rows


def further_languages(read: Read) -> Rows:
    rows = [[name.removeprefix("UD_"), *_on_headwords(read, code)] for code, name in FURTHER_TREEBANKS.items()]
    return [["Treebank", "lemmaflow", "spaCy `md`", "simplemma"], *rows]


def best_published(read: Read) -> Rows:
    def ours(model: str, key: str, corpora: Collection[str]) -> list[str]:
        scores = {corpus: read(f"listed_{model}_{corpus}/metrics.json")["test"][key] for corpus in corpora}
        return [f"{scores[corpus]:.1f}" if corpus in scores else "" for corpus in LANGUAGES]

    return [
        ["Input", "System", *_LANGUAGE_NAMES],
        ["gold words", "`ranker`", *ours("ranker", "accuracy", LANGUAGES)],
        ["", "`ranker_transformer`", *ours("ranker_transformer", "accuracy", WITH_TRANSFORMER)],
        ["", "UDPipe 2, as published", *(f"{published.UDPIPE_2[corpus]:.1f}" for corpus in LANGUAGES)],
        ["raw text", "`ranker`", *ours("ranker", "text_lemma_f1", LANGUAGES)],
        ["", "Stanza, as published", *(f"{published.STANZA[corpus]:.1f}" for corpus in LANGUAGES)],
    ]


def demo(read: Read) -> Rows:
    scores, seconds = read("demo_english/metrics.json"), read("demo/cost.json")["cpu_seconds"]
    figures = [f"{scores['elsewhere']:.1f}", f"{scores['classes_elsewhere']:.1f}", f"{seconds:.0f}"]
    return [["Lemmas", "Parts of speech", "CPU seconds to train"], figures]


def french_jobs(read: Read) -> Rows:
    seconds = read("french_jobs/metrics.json")["cpu_seconds"]
    rows = [["Job", "CPU seconds", "Time against plain lemmas", "Rate against spaCy"]]
    for job, own in seconds.items():
        name = job if job in ("spaCy", "simplemma") else f"`{job}`"
        rows.append([name, f"{own:.1f}", f"{own / seconds['lemmatize']:.2f}", f"{seconds['spaCy'] / own:.1f}"])
    return rows


def raw_text(read: Read) -> Rows:
    names = {
        "unseen_accuracy": "Lemmas of forms that the corpus lacks",
        "upos_accuracy": "Parts of speech",
        "feats_accuracy": "Features",
        "text_sentence_f1": "From raw text, F1 of sentences",
        "text_word_f1": "From raw text, F1 of words",
        "text_lemma_f1": "From raw text, F1 of lemmas",
    }
    runs = [read(f"get_{corpus}/metrics.json")["test"] for corpus in LANGUAGES]
    rows = [[name, *(f"{run[key]:.1f}" if run.get(key) else "" for run in runs)] for key, name in names.items()]
    return [["Score", *_LANGUAGE_NAMES], *rows]


def training_cost(read: Read) -> Rows:
    costs = [read(f"get_{corpus}/cost.json") for corpus in LANGUAGES]
    words = [read(f"get_{corpus}/metrics.json")["training_words"] for corpus in LANGUAGES]
    return [
        ["Cost", *_LANGUAGE_NAMES],
        ["Training words", *(f"{round(count, -3):,}" for count in words)],
        ["CPU minutes", *(f"{cost['cpu_seconds'] / 60:.1f}" for cost in costs)],
        ["Peak GB", *(f"{cost['megabytes'] / 1000:.1f}" for cost in costs)],
    ]


def library(read: Read) -> Rows:
    costs = read("library/metrics.json")
    rows = [["System", "CPU seconds", "Share of simplemma's rate", "Peak MB"]]
    for key, name in (*_OUR_MODELS.items(), ("simplemma", "simplemma")):
        seconds = costs[key]["cpu_seconds"]
        share = costs["simplemma"]["cpu_seconds"] / seconds
        rows.append([name, f"{seconds:.1f}", f"{share:.2f}", f"{costs[key]['megabytes']:.0f}"])
    return rows


def scaling(read: Read) -> Rows:
    costs = read("library/metrics.json")
    rows = [["System", "Rate on two cores, against one", "Peak MB with ten times the text"]]
    for key, name in _OUR_MODELS.items():
        gain = costs[key]["seconds"] / costs[f"{key}, two cores"]["seconds"]
        rows.append([name, f"{gain:.2f}", f"{read(f'ten_libraries_{key}/metrics.json')[key]['megabytes']:.0f}"])
    gain = 2 * costs["simplemma"]["seconds"] / costs["simplemma, twice"]["seconds"]
    return [*rows, ["two separate runs of simplemma", f"{gain:.2f}", ""]]


def ready_cut(read: Read) -> Rows:
    figures = read("ready_cut/metrics.json")
    rows = [["System", "First pass", "Second pass", "One short sentence, µs", "Start, s"]]
    for key, name in (*_OUR_MODELS.items(), ("simplemma", "simplemma")):
        own, peer = figures["systems"][key], figures["systems"]["simplemma"]
        passes = [
            f"{round(figures['words'] / own[which], -3):,.0f} ({peer[which] / own[which]:.2f})"
            for which in ("seconds", "seconds_again")
        ]
        rows.append([name, *passes, f"{own['seconds_for_call'] * 1e6:.0f}", f"{own['seconds_to_start']:.1f}"])
    return rows


def closed(read: Read) -> Rows:
    rows = [[f"`{model}`", _test_pair(read, f"{model}_latin")] for model in ("ranker", "ranker_fast")]
    return [["Model", "Latin"], *rows, ["a lookup", _test_pair(read, "ranker_latin", "lookup_")]]


def paper_of_2017(read: Read) -> Rows:
    rows = [["`model=`", "Source", *(f"`{corpus}`" for corpus in CORPORA_OF_2017)]]
    for model, figures in published.OF_2017.items():
        rows.append([f"`{model}`", "ours", *(_test_pair(read, f"{model}_{corpus}") for corpus in CORPORA_OF_2017)])
        rows.append(["", "the paper", *(_pair(*figures[corpus]) for corpus in CORPORA_OF_2017)])
    return rows


def expressions(read: Read) -> Rows:
    rows = [["`data=`", "Word by word", "The 2019 paper", "`mwe_attention`", "`ranker`"]]
    for name in EXPRESSION_SETS:
        attention, ranker = (read(f"{model}_{name}/metrics.json")["test"] for model in ("mwe_attention", "ranker"))
        scores = attention["word_by_word_accuracy"], published.OF_2019[name], attention["accuracy"], ranker["accuracy"]
        rows.append([f"`{name}`", *(f"{score:.1f}" for score in scores)])
    return rows


def discovery(read: Read) -> Rows:
    figures, languages = read("discovery/metrics.json"), ("en", "fr")
    names = {
        "f1": "lemmaflow, F1",
        "precision": "its precision",
        "recall": "its recall",
        "terms_in_first_100": "terms among its first 100 entries",
        "gain_from_known_terms": "F1 gained with 200 random terms as `--known`",
        "yake_f1": "YAKE, F1",
    }
    rows = [[name, *(f"{round(figures[code][key], 1)}" for code in languages)] for key, name in names.items()]
    for name, scores in published.TERM_DISCOVERY.items():
        rows.append([f"{name}, F1 as published", *(f"{scores[code]:.1f}" for code in languages)])
    return [["Score", "English", "French"], *rows]


def finding(read: Read) -> Rows:
    rows = [
        [f"`{name}`", f"{own['forms']:,}", f"{own['found']:.1f}", f"{own['other_hits']} in {own['sentences']:,}"]
        for name, own in read("finding/metrics.json").items()
    ]
    return [["Glossary", "Inflected forms", "Found", "Hits in the sentences alone"], *rows]


def search(read: Read) -> Rows:
    names = {"simple": "plain words", "snowball": "Snowball", "lemmas": "`search-dictionary`"}
    rows = [["Test set", "Keys", "Precision", "Recall", "F1"]]
    for corpus in ("french", "polish"):
        for keys, scores in read(f"search_{corpus}/metrics.json").items():
            figures = (f"{scores[key]:.1f}" for key in ("precision", "recall", "f1"))
            rows.append([corpus.capitalize() if keys == "simple" else "", names[keys], *figures])
    return rows


def routing(read: Read) -> Rows:
    figures = read("routing/metrics.json")
    return [["Sentences", "Sent to the right model"], [f"{figures['sentences']:,}", f"{figures['routed_rightly']:.1f}"]]


TABLES = {
    table.__name__: table
    for table in (accuracy, raw_text, training_cost, library, scaling, ready_cut, closed, paper_of_2017, expressions)
    + (peers, further_languages, best_published, demo, french_jobs, discovery, finding, search, routing)
}


def markdown(rows: Rows) -> str:
    """A column whose cells start with digits is aligned to the right."""
    header, *body = rows
    rule = [
        "--:" if all(not cell or cell[0].isdigit() for cell in column) else "---" for column in zip(*body, strict=True)
    ]
    lines = [f"| {' | '.join(header)} |", f"|{'|'.join(rule)}|", *(f"| {' | '.join(row)} |" for row in body)]
    return "".join(f"{line}\n" for line in lines)


def write_tables(page: Path, work: Path) -> None:
    """Replaces each table of the page, and leaves its other text as it is."""

    def read(path: str) -> Any:
        return json.loads((work / path).read_text("utf-8"))

    def filled(found: re.Match[str]) -> str:
        return f"{found[1]}\n{markdown(TABLES[found[2]](read))}\n{found[3]}"

    write_text(page, _TABLE.sub(filled, page.read_text("utf-8")))
