"""Published accuracies, in percent."""

# Chakrabarty, Pandit & Garain (2017), Tables 2 and 5, with the output restricted: all words, and unseen ones.
OF_2017 = {
    "blstm_blstm": {
        "bengali": (91.14, 72.10),
        "hindi": (94.90, 88.18),
        "latin": (89.52, 61.63),
        "spanish": (97.91, 88.79),
    },
    "bgru_bgru": {
        "bengali": (90.84, 71.22),
        "hindi": (94.50, 88.40),
        "latin": (89.59, 61.52),
        "spanish": (98.11, 92.25),
    },
}
# Schmitt & Constant (2019), Table 2: all expressions of the test set.
OF_2019 = {"fr_dict": 87.5, "it_dict": 91.7, "pt_dict": 88.2, "br_dict": 81.6, "pl_dict": 58.6, "pl_corpus": 88.9}
# Lemmas of a treebank's own test set, from each system's own table. UDPipe 2 has multilingual BERT, and UD 2.17.
UDPIPE_2 = {"french": 99.24, "english": 97.96, "polish": 98.42, "hungarian": 95.22, "latin": 96.51}
STANZA = {"french": 98.50, "english": 96.63, "polish": 97.47, "hungarian": 93.81, "latin": 96.86}  # 1.5.1, on UD 2.12
SPACY_LANGUAGES = 24  # that have pretrained pipelines in spaCy 3.8
# F1 on ACTER's heart failure texts, with names.
TERM_DISCOVERY = {
    "The winner of TermEval 2020, with BERT": {"en": 46.7, "fr": 48.1},
    "Fine-tuned XLM-R": {"en": 58.3, "fr": 61.1},
}
