"""Which treebanks stand for a language."""

import fnmatch

import pytest
import yaml
from helpers import ROOT, fail, succeed

from lemmaflow.get.plan import Plan
from lemmaflow.languages import catalogue, plain_lemmas


@pytest.mark.parametrize(
    ("name", "commercial", "expected"),
    [
        ("fr", False, "French-GSD"),
        ("HIN", False, "Hindi-HDTB"),
        ("ancient_greek", False, "Ancient_Greek-PROIEL"),
        ("pt", False, "Portuguese-Bosque"),
        ("la", False, "Latin-PROIEL"),
        ("la", True, "Latin-CIRCSE"),
        ("en", False, "English-EWT"),
        ("de", False, "German-GSD"),
        ("fo", False, "Faroese-OFT"),
        ("zh", False, "Chinese-GSDSimp"),
        ("zh-Hant", False, "Chinese-GSD"),
        ("it", True, "Italian-MarkIT"),
        ("cs", False, "Czech-PDTC"),
        ("nb", False, "Norwegian-Bokmaal"),
        ("Bokmål", False, "Norwegian-Bokmaal"),
        ("nn", False, "Norwegian-Nynorsk"),
        ("uz", False, "Uzbek-UT"),
    ],
)
def test_the_default_is_what_a_user_of_the_name_expects(name, commercial, expected):
    assert catalogue.choose(name, commercial).name == f"UD_{expected}"


@pytest.mark.parametrize(
    ("name", "commercial", "expected"),
    [
        ("fr", False, "Sequoia ParTUT Rhapsodie ParisStories FQB"),
        ("fr", True, "Sequoia Rhapsodie ParisStories FQB"),
        ("pl", False, "LFG"),
        ("it", True, "TWITTIRO ParlaMint"),
        ("ko", False, "GSD"),
        ("no", False, ""),
        ("zh", False, ""),
        ("ja", False, ""),
        ("UD_French-GSD", False, ""),
    ],
)
def test_further_treebanks_are_sound_and_of_the_same_stage_and_script(name, commercial, expected):
    assert [treebank.name.partition("-")[2] for treebank in Plan.for_name(name, commercial).further] == expected.split()


def test_word_lists_are_for_the_standard_language():
    codes = {name: Plan.for_name(name, False).word_lists for name in ("it", "UD_Italian-Old", "nb", "nn", "Abaza")}
    assert list(codes.values()) == ["it", None, "no", "nn", None]


def test_a_name_without_a_treebank_says_why(server):
    assert "no lemmas for Telugu" in fail("get", "te")
    assert "too few lemmas for Odia" in fail("get", "or")
    assert "no text" in fail("get", "UD_Arabic-NYUAD")
    assert "no lemmas" in fail("get", "UD_Faroese-FarPaHC")
    assert "commercial" in fail("get", "hu", "--commercial")
    assert "Did you mean French" in fail("get", "Frnch")
    assert "Portuguese?" in fail("get", "pt-BR")
    assert "UD_French-Sequoia" in fail("get", "sequoia")


def test_the_list_of_languages(server):
    assert len(succeed("languages").splitlines()) == 2 + 177
    assert any("UD_Italian-Old" in line and "another stage" in line for line in succeed("languages", "it").splitlines())


def test_each_rule_names_treebanks_of_the_catalogue():
    names = [treebank.name.removeprefix("UD_") for treebank in catalogue.treebanks()]
    assert [
        one for rule in plain_lemmas.rule_tables() for one in rule["treebanks"] if not fnmatch.filter(names, one)
    ] == []


@pytest.mark.parametrize("config", ["latin", "latin_files"])
def test_the_latin_configs_have_the_catalogues_settings(config):
    settings = catalogue.choose("la").settings
    keys = yaml.safe_load((ROOT / f"conf/data/{config}.yaml").read_text())
    assert settings
    assert {key: keys[key] for key in settings} == settings
