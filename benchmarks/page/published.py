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
# F1 on ACTER's heart failure texts, with names.
TERM_DISCOVERY = {
    "The winner of TermEval 2020, with BERT": {"en": 46.7, "fr": 48.1},
    "Fine-tuned XLM-R": {"en": 58.3, "fr": 61.1},
}
