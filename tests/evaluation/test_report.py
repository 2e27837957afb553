"""report.html, in a real browser."""

import shutil

import pytest
from helpers import metrics, succeed, word_lines, write
from playwright.sync_api import sync_playwright

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
MARKUP = "<script>document.title='ran'</script>"

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not BROWSER, reason="needs Chromium on the PATH")]


@pytest.fixture
def page():
    """Fails the test if the page throws, or asks for anything but a report."""
    faults = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_context(offline=True).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith("data:") or r.url.endswith("report.html") or faults.append(r))
        yield page
    assert faults == []


def drawn_charts(page):
    has_marks = "svg => [...svg.querySelectorAll('g.model, .bar')].some(mark => mark.getBBox().height > 0)"
    return page.eval_on_selector_all("svg", f"charts => charts.filter({has_marks}).map(svg => svg.ariaLabel)")


def test_scores_and_charts(english, page):
    page.goto((english / "report.html").as_uri())
    scores, table = metrics(english)["test"], page.inner_text("#scores")
    assert f"{scores['accuracy']:.2f}" in table
    assert f"{scores['lookup_accuracy']:.2f}" in table
    assert "expressions" not in table
    assert drawn_charts(page) == [
        "Learning curve",
        "Training loss",
        "Accuracy by form frequency",
        "What a review would catch",
        "Growth of the tree set",
    ]
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_errors_can_be_searched_and_stay_text(english, page, tmp_path):
    test = write(tmp_path / "t.tsv", f"{MARKUP}\tx\n\n" + word_lines("two Étés/summer here", "the cats/dog ran/run"))
    succeed("evaluate", f"ckpt={english}", f"data.test={test}", f"output_dir={tmp_path}/out")
    page.goto((tmp_path / "out/report.html").as_uri())
    rows = page.locator("#errors tbody tr:visible")
    assert rows.count() == 3
    assert MARKUP in page.inner_text("#errors")
    assert page.title() != "ran"
    page.fill("#search", "e\u0301te\u0301s")
    assert rows.count() == 1
    assert "two Étés here" in rows.inner_text()


def test_folds_of_expressions_link_to_their_own_pages(trained, page):
    run = trained("data=mwe_sample", "cv.folds=2", "trainer.max_epochs=1")
    page.goto((run / "report.html").as_uri())
    assert f"{metrics(run)['folds'][1]['test']['accuracy']:.2f}" in page.inner_text("#folds")
    page.click("text=fold_1")
    assert "word by word" in page.inner_text("#scores")
    assert page.locator("#errors tbody tr").count() > 0
