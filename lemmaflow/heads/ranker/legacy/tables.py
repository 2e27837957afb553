"""Converting a ranker's stored tables from each older format to the next."""

import numpy as np

from lemmaflow.heads.ranker.legacy.recipes import V1
from lemmaflow.knowledge.store import ReadingTable
from lemmaflow.knowledge.word_classes import CLASS_DTYPE
from lemmaflow.stored import Json, to_stored

_READINGS_OF_FORMAT_3 = 4  # its word lists looked no further than a form's first four


def upgrade_ranker(stored: Json, format: int) -> Json:
    if format == 1:
        stored = _from_1(stored)
    if format <= 3:  # format 3 only added fields to format 2
        stored = _from_3(stored)
    return stored


def _from_3(old: Json) -> Json:
    """Formats up to 3 had flags in the recipe, no sets of classes, and a fixed number of readings for each form."""
    lexicon = {name: table for name, table in old["lexicon"].items() if name != "own_lemmas"}
    lexicon["class_sets"] = np.zeros(len(lexicon["strings"]), CLASS_DTYPE)
    return old | {
        "lexicon": lexicon,
        "evidence": _evidence_from_3(old["evidence"]),
        "word_lists": old.get("word_lists") and _word_lists_from_3(old["word_lists"]),
        "recipe": _recipe_from_3(old["recipe"]),
    }


def _word_lists_from_3(old: Json) -> Json:
    lists = {name: table for name, table in old.items() if name != "frequencies"}
    headwords = old["headwords"] | {"class_sets": np.zeros(len(old["headwords"]["ends"]), CLASS_DTYPE)}
    return lists | {"headwords": headwords, "zipf_steps": old["frequencies"], "most_readings": _READINGS_OF_FORMAT_3}


def _evidence_from_3(old: Json) -> Json:
    size = len(old["strings"])
    forms, ranks = np.nonzero(old["lemmas"])
    lemmas = ReadingTable.build(forms, old["lemmas"][forms, ranks], size)
    return old | {"lemmas": to_stored(lemmas), "class_sets": np.zeros(size, CLASS_DTYPE)}


def _recipe_from_3(old: Json) -> Json:
    recipe = {name: old[name] for name in ("name", "sources", "features", "hashed_ids")}
    return recipe | {"filters": [] if old.get("invents_lemmas", True) else ["only_real_words"]}


def _from_1(old: Json) -> Json:
    """Format 1 kept its tables flat, and named no recipe."""
    return {
        "options": old["options"],
        "alphabet": old["alphabet"],
        "casing": {"dotless": old["dotless"]},
        "lexicon": _lexicon_from_1(old["lexicon"]),
        "evidence": old["evidence"],
        "expressions": {
            "actions": old["actions"],
            "layouts": old["layouts"],
            "remembered": old["expressions"],
            "attested": old["attested"],
        },
        "tag_labels": old["tags"],
        "recipe": to_stored(V1),
    }


def _lexicon_from_1(old: Json) -> Json:
    tables, counts = old["tables"], old["tables"]["string_counts"]

    def starting_with(prefix: str) -> Json:
        return {name.removeprefix(prefix): table for name, table in tables.items() if name.startswith(prefix)}

    return {
        **{name: old[name] for name in ("strings", "spellings", "rewritings")},
        **{name: tables[name] for name in ("usual_edit", "word_class")},
        "counts": {
            "as_form": counts[:, 0:3].copy(),
            "as_lemma": counts[:, 3:6].copy(),
            "capitals": counts[:, 6:9].copy(),
            "distinct_forms": counts[:, 9].copy(),
            "own_lemma": counts[:, 10].copy(),
        },
        "pairs": starting_with("pair_"),
        "edits": starting_with("edit_"),
        "rules": {"removed": tables["rule_removed"], "added": old["rule_endings"], "usual_ending": old["usual_ending"]},
        "endings": starting_with("ending_"),
        "trees": {"trees": old["trees"], **starting_with("tree_")},
        "lemma_endings": {"keys": tables["lemma_tails"], "counts": tables["lemma_tails_counts"]},
        "lemma_beginnings": {"keys": tables["lemma_heads"], "counts": tables["lemma_heads_counts"]},
        "neighbours": starting_with("neighbour_"),
    }
