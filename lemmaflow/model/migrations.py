"""The version of model files and checkpoints, and how each older one becomes the present one when it is read."""

from lemmaflow.errors import LemmaflowError
from lemmaflow.stored import Json

FORMAT = 3


def check_format(found: object, name: object) -> int:
    if not isinstance(found, int) or found < 1:
        raise ValueError("no format version")
    if found > FORMAT:
        raise LemmaflowError(f"{name} has format {found}, and this lemmaflow reads up to {FORMAT}. Upgrade lemmaflow.")
    return found


def upgrade_preprocessor(stored: Json, format: int) -> Json:
    if format == 1 and stored["codec_name"] == "ranker":
        stored = stored | {"codec": _ranker_from_1(stored["codec"])}
    return stored


def _ranker_from_1(old: Json) -> Json:
    """Converts a ranker's stored data from format 1, which kept its tables flat and named no recipe."""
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
    }


def _lexicon_from_1(old: Json) -> Json:
    tables, counts = old["tables"], old["tables"]["string_counts"]

    def starting_with(prefix: str) -> Json:
        return {name.removeprefix(prefix): table for name, table in tables.items() if name.startswith(prefix)}

    return {
        **{name: old[name] for name in ("strings", "spellings", "rewritings")},
        **{name: tables[name] for name in ("own_lemmas", "usual_edit", "word_class")},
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
