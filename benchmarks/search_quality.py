"""How well PostgreSQL finds the sentences that have a word's lemma, with `search-dictionary` and without.

The treebank's sentences are the documents, and the dictionary is made from their raw text. Each distinct pair of a form
and its gold lemma is a query. The score is the mean of the queries' F1.
"""

import csv
import io
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from reporting import parser_for, report

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.text.records import Record

UNNEEDED = shutil.ignore_patterns("bitcode", "extension", "man")  # folders of an installation, with many files
# As in docs/search.md.
LOAD_DICTIONARY = """
CREATE TEXT SEARCH DICTIONARY lemmas (TEMPLATE = synonym, SYNONYMS = fr);
CREATE TEXT SEARCH CONFIGURATION lemmas (COPY = simple);
ALTER TEXT SEARCH CONFIGURATION lemmas ALTER MAPPING
  FOR asciiword, word, asciihword, hword, hword_asciipart, hword_part WITH lemmas, simple;
"""


def postgresql_programs() -> Path | None:
    """Gives the folder of the server's programs, which Debian keeps off the PATH."""
    server = next(Path("/usr/lib/postgresql").glob("*/bin/postgres"), None) or shutil.which("postgres")
    return Path(server).resolve().parent if server else None


class PostgreSQL:
    """A server of our own, which listens only on a socket in its folder.

    It reads dictionaries from a folder that it finds relative to its program. So it runs from a copy of that program,
    among links to the rest of the installation, and nothing is written into the system's folders.
    """

    def __init__(self, programs: Path, folder: Path) -> None:
        self._programs, self._folder = programs, folder
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        folder.chmod(0o700)
        if self._user:
            shutil.chown(folder, self._user)
        self.server, shared = self._copy_of(programs / "postgres"), self._place_of("--sharedir")
        self.server.parent.mkdir(parents=True)
        shutil.copy(programs / "postgres", self.server)
        for original in (shared, self._place_of("--pkglibdir")):
            links = self._copy_of(original)
            shutil.copytree(original, links, ignore=UNNEEDED, copy_function=os.symlink, dirs_exist_ok=True)
        self.dictionaries = self._copy_of(shared) / "tsearch_data"

    def _place_of(self, option: str) -> Path:
        return Path(self.run("pg_config", option).strip())

    def _copy_of(self, path: Path) -> Path:
        return self._folder / path.relative_to(path.anchor)

    def run(self, program: str, *arguments: object, input: str | None = None) -> str:
        environment = {"PGDATA": str(self._folder / "data"), "PGHOST": str(self._folder), "PGCLIENTENCODING": "UTF8"}
        command = [str(part) for part in (self._programs / program, *arguments)]
        result = subprocess.run(
            command, input=input, capture_output=True, encoding="utf-8", env=environment, user=self._user, cwd="/"
        )
        if result.returncode:
            raise RuntimeError(f"{program}: {result.stderr}")
        return result.stdout

    def sql(self, script: str) -> str:
        return self.run("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "postgres", input=script)

    def search(self, configuration: str, texts: Sequence[str], queries: Iterable[str]) -> dict[str, set[int]]:
        """Gives for each query the numbers of the texts that it finds."""
        found = self.sql(f"""
            {_table("texts", texts)}
            {_table("queries", list(queries))}
            CREATE TEMP TABLE vectors AS SELECT number, to_tsvector('{configuration}', body) AS vector FROM texts;
            CREATE INDEX ON vectors USING gin (vector);
            SET enable_seqscan = off;
            SELECT json_object_agg(body, ARRAY(
              SELECT number FROM vectors WHERE vector @@ plainto_tsquery('{configuration}', body))) FROM queries;
        """)
        return {query: set(numbers) for query, numbers in json.loads(found).items()}


def _table(name: str, texts: Sequence[str]) -> str:
    rows = io.StringIO()
    csv.writer(rows, lineterminator="\n").writerows(enumerate(texts))
    return f"CREATE TEMP TABLE {name} (number int, body text);\nCOPY {name} FROM STDIN CSV;\n{rows.getvalue()}\\.\n"


@contextmanager
def running_postgresql(programs: Path) -> Iterator[PostgreSQL]:
    with tempfile.TemporaryDirectory() as folder:
        database = PostgreSQL(programs, Path(folder))
        database.run("initdb", "--no-sync", "--encoding=UTF8", "--locale=C.UTF-8", "--auth=trust")
        settings = f"-c listen_addresses='' -c unix_socket_directories={folder} -c fsync=off -c jit=off"
        database.run("pg_ctl", "start", "-p", database.server, "-l", Path(folder, "log"), "-o", settings)
        try:
            yield database
        finally:
            database.run("pg_ctl", "stop", "--mode=immediate")


def add_snowball(database: PostgreSQL, language: str) -> None:
    """Adds the configuration `snowball`. Unlike the stock one it has no stop words, which would find nothing."""
    database.sql(f"""
        CREATE TEXT SEARCH DICTIONARY snowball (TEMPLATE = snowball, LANGUAGE = {language});
        CREATE TEXT SEARCH CONFIGURATION snowball (COPY = {language});
        ALTER TEXT SEARCH CONFIGURATION snowball ALTER MAPPING REPLACE {language}_stem WITH snowball;
    """)


def queries_of(records: Sequence[Record]) -> set[tuple[str, str]]:
    """Gives the forms and lemmas of the words that are tokens of their own, and have only letters."""
    queries = set()
    for record in records:
        for form, lemma in record.pairs():
            if form.isalpha() and form in record.shown.tokens:
                queries.add((form.lower(), lemma.lower()))
    return queries


def mean_scores(
    records: Sequence[Record], queries: Iterable[tuple[str, str]], found: Mapping[str, set[int]]
) -> list[float]:
    """Gives the precision, the recall and the F1, in percent."""
    with_lemma = defaultdict(set)
    for number, record in enumerate(records):
        for lemma in filter(None, record.lemmas):
            with_lemma[lemma.lower()].add(number)
    scores = []
    for form, lemma in queries:
        right, given, wanted = len(found[form] & with_lemma[lemma]), len(found[form]), len(with_lemma[lemma])
        scores.append((right / max(given, 1), right / wanted, 2 * right / (given + wanted)))
    return [100 * statistics.fmean(column) for column in zip(*scores, strict=True)]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("model")
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--snowball", metavar="LANGUAGE", help="such as french, if PostgreSQL has its stemmer")
    arguments = parser.parse_args()
    records = read_labelled(arguments.treebank, ReadOptions())
    texts = [record.shown.text for record in records]
    with running_postgresql(postgresql_programs() or sys.exit("Install PostgreSQL.")) as database:
        command = [sys.executable, "-m", "lemmaflow", "search-dictionary", arguments.model, "--format", "text"]
        command += ["--for", "postgresql", "-o", str(database.dictionaries / "fr.syn")]
        subprocess.run(command, input="\n\n".join(texts).encode(), check=True)
        print((database.dictionaries / "fr.syn").read_bytes().count(b"\n"), "forms in the dictionary")
        database.sql(LOAD_DICTIONARY)
        if arguments.snowball:
            add_snowball(database, arguments.snowball)
        queries, figures = queries_of(records), {}
        typed = [(word, number) for number, text in enumerate(texts) for word in text.split()]
        typed = [(word, number) for word, number in typed if any(map(str.isalpha, word))]
        for configuration in ("simple", *["snowball"] * bool(arguments.snowball), "lemmas"):
            found = database.search(configuration, texts, {form for form, _ in [*queries, *typed]})
            scores = dict(zip(("precision", "recall", "f1"), mean_scores(records, queries, found), strict=True))
            lost = sum(number not in found[word] for word, number in typed)
            figures[configuration] = scores | {"words_that_miss_their_sentence": lost}
    report(figures, arguments.metrics)


if __name__ == "__main__":
    main()
