from helpers import command, succeed, word_lines, write


def test_check_names_each_finding_by_file_and_line(tmp_path):
    sentences = ["the cats/cat ran/run"] * 5 + ["the/teh e\u0301te\u0301s/été Ola/someone@firma.example dogs/_"]
    first, second = (
        write(tmp_path / "train.tsv", word_lines(*sentences)),
        write(tmp_path / "test.tsv", word_lines("a", sentences[0])),
    )
    out = succeed("check", first, second)
    for expected in (
        "read as words",
        "6 sentences, 19 words",
        f"{first}:21: 'the' -> 'teh', but 'the' 5 times",
        f"{first}:22: 'e\u0301te\u0301s'",
        f"{first}:23: 'Ola'",
        f"{first}:24: 'dogs'",
        f"{second}:3: 'the cats ran' is also at {first}:1",
    ):
        assert expected in out
    swapped = command("check", write(tmp_path / "s.tsv", word_lines("amo/amas amo/amat amo/amamus amo/amatis")))
    assert swapped.code == 1
    assert "looks like lemmas" in swapped.err
    broken = command("check", write(tmp_path / "b.conllu", "1\ta\ta" + "\t_" * 7 + "\n2\tb\n"))
    assert broken.code == 1
    assert "b.conllu:2: 2 tab-separated columns" in broken.out
