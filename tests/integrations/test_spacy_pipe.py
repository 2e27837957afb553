import spacy


def test_the_spacy_pipe_survives_saving_and_processes(english, tmp_path):
    (model := tmp_path / "model").write_bytes((english / "model.lemmaflow").read_bytes())
    nlp = spacy.blank("en")
    nlp.add_pipe("lemmaflow", config={"model": str(model)})
    nlp.to_disk(tmp_path / "pipeline")
    model.unlink()
    docs = spacy.load(tmp_path / "pipeline").pipe(["The cats  ran", "", "two mice"], n_process=2, batch_size=1)
    assert [[token.lemma_ for token in doc] for doc in docs] == [["the", "cat", " ", "run"], [], ["two", "mouse"]]
