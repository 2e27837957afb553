"""The manual's links, its list of environment variables, and how its tables are written."""

import json
import re

import pytest
import results
from helpers import ROOT, write
from page import tables
from page.experiments import Experiment

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
# Launchers set these, and users do not.
NOT_FOR_USERS = {"LOCAL_RANK", "NODE_RANK"}


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


def test_each_environment_variable_of_the_source_is_listed():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("lemmaflow/**/*.py"))
    used = set(re.findall(r"""environ(?:\.get\(|\.setdefault\(|\[)"(\w+)""", source)) - NOT_FOR_USERS
    listed = set(re.findall(r"`([A-Z_]+)`", (ROOT / "docs/install.md").read_text("utf-8")))
    assert "LEMMAFLOW_CACHE" in used
    assert used <= listed


def test_the_results_have_each_table_and_the_readme_repeats_some():
    def tables_of(name):
        return dict(re.findall(r"(?s)<!-- table: (\w+) -->(.*?)<!-- end -->", (ROOT / name).read_text("utf-8")))

    in_results, in_readme = tables_of("docs/results.md"), tables_of("README.md")
    assert in_results.keys() == tables.TABLES.keys()
    assert all("|" in table for table in in_results.values())
    assert in_readme
    assert in_readme.items() <= in_results.items()


def test_a_table_is_written_from_its_metrics_and_the_text_around_it_stays(tmp_path):
    (tmp_path / "routing").mkdir()
    write(tmp_path / "routing/metrics.json", json.dumps({"sentences": 1200, "routed_rightly": 99.25001}))
    page = write(tmp_path / "page.md", "Before.\n<!-- table: routing -->\nold\n<!-- end -->\nAfter.\n")
    tables.write_tables(page, tmp_path)
    table = "| Sentences | Sent to the right model |\n|--:|--:|\n| 1,200 | 99.3 |\n"
    assert page.read_text() == f"Before.\n<!-- table: routing -->\n\n{table}\n<!-- end -->\nAfter.\n"


def test_an_experiment_is_run_again_only_until_it_has_its_metrics(tmp_path):
    (tmp_path / "one").mkdir()
    succeeding = Experiment("one", ["-c", f"open({str(tmp_path / 'one/metrics.json')!r}, 'w').close()"])
    failing = Experiment("one", ["-c", "raise SystemExit(1)"])
    assert [results.run(experiment, tmp_path) for experiment in (failing, succeeding, failing)] == [False, True, True]
    assert json.loads((tmp_path / "one/cost.json").read_text())["cpu_seconds"] > 0
