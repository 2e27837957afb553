from unittest import mock

import pytest
from helpers import command, fail, metrics, train, word_lines, write

from lemmaflow import Lemmatizer

pytestmark = pytest.mark.slow

OWN = "the cats/cat left/leave", "a dog sleeps/sleep", "the birds/bird sing", "two dogs/dog bark"
SCORED = "the women/woman saw/see many boats/boat"


@pytest.fixture
def student(tmp_path):
    """Gives a corpus that has neither `children` nor `were`. The raw text has both, and the teacher knows them well."""
    text = "The children were late. " * 20 + "The women saw many boats."
    files = {
        "train": word_lines(*OWN * 5),
        "dev": word_lines(*OWN),
        "test": word_lines(SCORED, "the dog"),
        "raw_text": text,
    }
    paths = [f"data.{part}={write(tmp_path / f'{part}.txt', text)}" for part, text in files.items()]
    return ["data=files", *paths, "trainer.max_epochs=8", "logger=none"]


def test_a_student_learns_the_teachers_lemmas_but_no_scored_sentence(english, student, tmp_path):
    result = command("train", *student, f"data.teacher={english}", f"output_dir={tmp_path}/a")
    assert result.code == 0
    assert "1 sentences are left out" in result.err
    lemmatizer = Lemmatizer.load(tmp_path / "a")
    assert lemmatizer.lemmatize([["the", "children", "were", "late"]])[0][1:3] == ["child", "be"]
    assert not lemmatizer._model.knows("boats")
    scores = metrics(tmp_path / "a")
    assert scores["files"][-1]["part"] == "teacher"
    assert scores["training_words"] == 60
    assert scores["test"]["unseen_count"] == 4  # what the teacher has labelled does not count as seen

    with mock.patch.object(Lemmatizer, "analyze", side_effect=AssertionError("the labels are cached")):
        train(tmp_path / "b", *student, f"data.teacher={english}", "seed=1", "data.max_words=1000")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("data.raw_text=null", "needs a text to label"),
        ("cv.folds=2", "Leave cv.folds out"),
        ("data.teacher=absent.lemmaflow", "no such file"),
        ("data.teacher={}/train.txt", "not a lemmaflow model file"),
        ("data.raw_text={}/train.txt", "no sentence that the corpus lacks"),
    ],
)
def test_a_teacher_that_cannot_teach_gives_one_message(english, student, tmp_path, override, message):
    arguments = [*student, f"data.teacher={english}", override.format(tmp_path), f"output_dir={tmp_path}/run"]
    assert message in fail("train", *arguments)
