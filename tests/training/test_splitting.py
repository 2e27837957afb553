"""What the data modules keep apart. Nothing here trains."""

import pytest
from helpers import write

from lemmaflow.training import load_config
from lemmaflow.training.datamodules import data_module

PAIRS = [(f"{stem}{ending}", stem) for stem in "kot dom las nos pas lis rok sok".split() for ending in "aeiouy"]
FILES = {
    "sentences.tsv": "".join(f"{form}\t{lemma}\n\n" for form, lemma in PAIRS),
    "entries.csv": "form,lemma\n" + "".join(f"{form} x,{lemma} x\n" for form, lemma in PAIRS),
}
CASES = [
    ("sentences.tsv", ["data=files"], False),
    ("sentences.tsv", ["data=files", "data.unit=types"], True),
    ("sentences.tsv", ["data=files", "data._target_=lemmaflow.training.TypeDataModule"], True),
    ("sentences.tsv", ["data=mwe_files"], True),
    ("entries.csv", ["data=files"], True),
    ("entries.csv", ["data=mwe_files"], True),
    ("entries.csv", ["data=files", "data.unit=tokens"], False),
    ("entries.csv", ["data=mwe_files", "data.unit=tokens"], False),
]


def module_for(path, *overrides):
    config = load_config([*overrides, f"data.train={write(path, FILES[path.name])}"])
    return data_module(config, config.data)


def pairs(records):
    return [pair for record in records for pair in record.pairs()]


def share_lemmas(first, second):
    return bool({lemma for _, lemma in pairs(first)} & {lemma for _, lemma in pairs(second)})


@pytest.mark.slow
@pytest.mark.parametrize("name, overrides, by_lemma", CASES)
def test_a_dev_set_is_held_out_by_row_or_by_lemma(name, overrides, by_lemma, tmp_path):
    splits = module_for(tmp_path / name, *overrides).splits
    train, dev = splits.train, splits.dev[0].records
    assert len(set(pairs(train + dev))) == len(train + dev) == len(PAIRS)
    assert len(dev) == (6 if by_lemma else 5)
    assert share_lemmas(train, dev) != by_lemma


@pytest.mark.slow
@pytest.mark.parametrize("name, overrides, by_lemma", CASES)
def test_folds_test_each_row_once_and_never_learn_it(name, overrides, by_lemma, tmp_path):
    data, tested = module_for(tmp_path / name, *overrides), []
    for splits in (data.for_fold(number, 3).splits for number in range(3)):
        test = splits.tests[0].records
        tested += pairs(test)
        assert not set(pairs(test)) & set(pairs(splits.train + splits.dev[0].records))
        assert share_lemmas(splits.train, test) != by_lemma
    assert len(set(tested)) == len(tested) == len(PAIRS)


@pytest.mark.slow
@pytest.mark.parametrize("other, is_same", [("seed=0", True), ("model=bgru_bgru", True), ("seed=1", False)])
def test_the_seed_alone_decides_the_split(other, is_same, tmp_path):
    first, second = (module_for(tmp_path / "sentences.tsv", *extra).splits.dev for extra in ([], [other]))
    assert (first == second) == is_same


def test_an_extra_source_is_split_by_its_own_data_module(tmp_path):
    other = write(tmp_path / "other.tsv", FILES["sentences.tsv"].replace("o", "ó").replace("s", "ś"))
    source = f"data.extra_sources=[{{name:other,train:{other},_target_:lemmaflow.training.TypeDataModule}}]"
    assert [len(found.records) for found in module_for(tmp_path / "sentences.tsv", source).splits.dev] == [5, 6]
