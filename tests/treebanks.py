"""Tiny treebanks, made from patterns. A model wrote these words and their labels.

In a sentence, `form/lemma/UPOS` is a word, `token=word+word` a contraction, and `~` joins a token to the next.
"""

import random

NOUNS = "chat chien film jardin livre train village médecin gouvernement marché bateau voisin musée théâtre".split()
VERBS = "parl arriv regard cherch trouv chant march pens".split()
NAMES = "Durand Martin Petit Bernard Moreau Laurent Lopez Kovac Zadok Wolff Horvath Novak Ortiz Sandoz".split()
FRENCH = [
    "Le/le/DET {n} {v} du=de/de/ADP+le/le/DET {n}~ ././PUNCT",
    "Les/le/DET {ns} étaient/être/AUX {vés}~ ././PUNCT",
    "Les/le/DET {ns}~ ././PUNCT",
    "L'/le/DET~ enfant/enfant/NOUN n'/ne/ADV~ a/avoir/AUX pas/pas/ADV {vé}~ ././PUNCT",
    "C'/ce/PRON~ est/être/AUX l'/le/DET~ heure/heure/NOUN~ ,/,/PUNCT peut-être/peut-être/ADV~ ././PUNCT",
    "M./monsieur/NOUN {name} {v} à/à/ADP {name}~ ././PUNCT",
    "{V}~ -t-elle/lui/PRON ?/?/PUNCT",
    "Il/il/PRON a/avoir/AUX {vé} l'/le/DET~ arc-en-ciel/arc-en-ciel/NOUN~ ././PUNCT",
    "Le/le/DET dr./docteur/NOUN {name} {v} le/le/DET {k}./{k}./ADJ {n} de/de/ADP {k}%-ra/{k}%/NUM~ ././PUNCT",
    "Il/il/PRON {stem}ou-o={stem}ou/{stem}er/VERB+o/lui/PRON~ ././PUNCT",
    "Elle/lui/PRON don't=do/faire/AUX+n't/pas/ADV {v}~ ././PUNCT",
]
LATIN = [
    "rex milites/miles misit/mitto",
    "pueri/puer puellae/puella que venerunt/venio",
    "misit/mitto suos/suus atque haec/hic proelia/proelium",
    "eius/is iudices/iudex quoque venerunt/venio",
    "aves/avis volaverunt/volo itaque populus venit/venio",
    "consul Valerius ecclesiae/ecclesia urbem/urbs cepit/capio",
    "puellae/puella rosas/rosa aquas/aqua que amant/amo",
    "vitae/vita silvae/silva vias/via vident/video",
]
FEATURES = {"NOUN": "Number=Sing", "VERB": "VerbForm=Fin"}


def conllu(sentence):
    lines, text, number = [], "", 1
    for item in sentence.split():
        token, _, words = item.rstrip("~").rpartition("=")
        words = [word.split("/") for word in words.split("+")]
        note = "SpaceAfter=No" if item.endswith("~") else "_"
        text += (token or words[0][0]) + " " * (note == "_")
        if token:
            lines.append(f"{number}-{number + len(words) - 1}\t{token}" + "\t_" * 7 + f"\t{note}")
        for form, lemma, upos, *feats in words:
            feats = feats[0].replace(":", "=") if feats else FEATURES.get(upos, "_")
            lines.append(
                f"{number}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{int(number > 1)}\tdep\t_\t{'_' if token else note}"
            )
            number += 1
    return f"# text = {text.strip()}\n" + "\n".join(lines).replace("\t0\tdep", "\t0\troot") + "\n\n"


def french(sentences=300, seed=0):
    rng, parts = random.Random(seed), []
    for number in range(sentences):
        noun, stem, name = rng.choice(NOUNS), rng.choice(VERBS), rng.choice(NAMES)
        words = {
            "n": f"{noun}/{noun}/NOUN",
            "ns": f"{noun}s/{noun}/NOUN/Number:Plur",
            "v": f"{stem}e/{stem}er/VERB",
            "V": f"{stem.title()}era/{stem}er/VERB",
            "vé": f"{stem}é/{stem}er/VERB/VerbForm:Part",
            "vés": f"{stem}és/{stem}er/VERB/VerbForm:Part",
            "name": f"{name}/{name}/PROPN",
        }
        sentence = rng.choice(FRENCH).format(**words, stem=stem, k=rng.randrange(2, 60))
        parts.append(f"# sent_id = {number}\n{conllu(sentence)}")
    return "".join(parts)


GERMAN_NOUNS = {"Hund": "Hunde", "Tag": "Tage", "Frau": "Frauen", "Lehrerin": "Lehrerinnen", "Auto": "Autos"}
GERMAN_NOUNS |= {"Brief": "Briefe", "Tür": "Türen", "Kino": "Kinos", "Baum": "Bäume", "Mai": "Maie"}
GERMAN_VERBS = {"komm": ["an", "mit"], "mach": ["auf", "weiter"], "hör": ["auf"], "kauf": ["an"], "wohn": []}
# Words that only the dictionary has.
GERMAN_DICTIONARY = {"Dächer": "Dach", "Dach": "Dach", "Garten": "Garten", "Haus": "Haus", "Häuser": "Haus"}
GERMAN_DICTIONARY |= {"Mails": "Mail", "Gartenhaus": "Gartenhaus", "mitmachen": "mitmachen", "schon": "schon"}
GERMAN_HOMOGRAPHS = [("Reisen", "Reise", "NOUN"), ("reisen", "reisen", "VERB"), ("reist", "reisen", "VERB")]


def german_entries():
    pairs = [
        *GERMAN_DICTIONARY.items(),
        *((form, noun) for noun, plural in GERMAN_NOUNS.items() for form in (noun, plural)),
    ]
    return [*((form, lemma, "NOUN" if lemma.istitle() else "X") for form, lemma in pairs), *GERMAN_HOMOGRAPHS]


def german(sentences=200, seed=0):
    """Half of the sentences have a distant particle, and the others have that word as a preposition."""
    rng, text = random.Random(seed), ""
    for _ in range(sentences):
        stem, (one, other) = rng.choice(list(GERMAN_VERBS)), rng.sample(list(GERMAN_NOUNS), 2)
        rows = [("Die", "der", "DET", 2, "det"), (GERMAN_NOUNS[one], one, "NOUN", 3, "nsubj")]
        rows += [(rng.choice([f"{stem}en", f"{stem}t"]), f"{stem}en", "VERB", 0, "root")]
        rows += [(word, word, "ADV", 3, "advmod") for word in rng.sample(["heute", "dann"], rng.randrange(3))]
        rows += [("schön", "schön", "ADV", 3, "advmod")] * (rng.random() < 0.02)
        if not GERMAN_VERBS[stem] or rng.random() < 0.5:
            word, noun = rng.choice(["an", "auf", "mit"]), len(rows) + 3
            rows += [(word, word, "ADP", noun, "case"), ("der", "der", "DET", noun, "det")]
            rows += [(other, other, "NOUN", 3, "obl")]
        else:
            word = rng.choice(GERMAN_VERBS[stem])
            rows += [(word, word, "ADV" if word == "weiter" else "ADP", 3, "compound:prt")]
        text += f"# text = {' '.join(row[0] for row in rows)}.\n"
        for number, (form, lemma, upos, head, relation) in enumerate([*rows, (".", ".", "PUNCT", 3, "punct")], 1):
            note = "SpaceAfter=No" if number == len(rows) else "_"
            text += f"{number}\t{form}\t{lemma}\t{upos}\t_\t_\t{head}\t{relation}\t_\t{note}\n"
        text += "\n"
    return text
