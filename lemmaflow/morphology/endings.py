"""What the endings of known words say: which rewrites go with a form's ending, and how usual a lemma's ending is."""

import numpy as np

from lemmaflow.morphology.arrays import LAST, TAIL, Array, Arrays, find, rank_in_group, shared_ending

LONGEST_ENDING = TAIL - 1
RULES_FOR_ENDING = 20
_BACK_OFF = 2.0


def tabulate_rules(tails: Array, rules: Array, removed: Array) -> Arrays:
    """For each ending, its likeliest rules, by counts of distinct pairs smoothed towards the next shorter ending.

    The inputs have an item for each (form, lemma) pair: the form's tail, the rule, and how much the rule removes.
    Rule 0 keeps the form as it is, and fills unused places with probability 0.
    """
    rule_count = int(rules.max(initial=0)) + 1
    levels = []
    top_rules, top_shares = np.zeros((1, RULES_FOR_ENDING), np.int64), np.eye(1, RULES_FOR_ENDING)
    parent = np.zeros(len(tails), np.int64)
    for depth in range(LONGEST_ENDING + 1):
        keys, first, node, sizes = np.unique(
            tails & LAST[depth], return_index=True, return_inverse=True, return_counts=True
        )
        fits = removed <= depth
        inherited = top_shares[parent[first]] > 0
        nodes = np.concatenate([node[fits], np.nonzero(inherited)[0]])
        pair, which = np.unique(
            nodes * rule_count + np.concatenate([rules[fits], top_rules[parent[first]][inherited]]), return_inverse=True
        )
        weights = np.bincount(
            which, np.concatenate([np.ones(fits.sum()), _BACK_OFF * top_shares[parent[first]][inherited]])
        )
        nodes, node_rules = np.divmod(pair, rule_count)
        shares = weights / np.bincount(nodes, weights)[nodes]
        order = np.argsort(nodes - shares / 2, kind="stable")
        rank = rank_in_group(nodes[order])
        kept, rank = order[rank < RULES_FOR_ENDING], rank[rank < RULES_FOR_ENDING]
        top_rules, top_shares = (
            np.zeros((len(keys), RULES_FOR_ENDING), np.int64),
            np.zeros((len(keys), RULES_FOR_ENDING)),
        )
        top_rules[nodes[kept], rank], top_shares[nodes[kept], rank] = node_rules[kept], shares[kept]
        levels.append((keys, top_rules, top_shares, sizes))
        # A longer ending adds nothing once it has a single pair whose rule fits, or once the form is used up.
        going_on = ((sizes[node] > 1) | ~fits) & (tails & ~LAST[depth] != 0)
        tails, rules, removed, parent = tails[going_on], rules[going_on], removed[going_on], node[going_on]
        if not len(tails):
            break
    keys, top_rules, top_shares, sizes = map(np.concatenate, zip(*levels, strict=True))
    order = np.argsort(keys)
    return {
        "ending_keys": keys[order],
        "ending_rules": top_rules[order].astype(np.min_scalar_type(rule_count)),
        "ending_shares": top_shares[order].astype(np.float16),
        "ending_sizes": sizes[order].astype(np.int32),
    }


def longest_known_ending(table: Arrays, tails: Array) -> tuple[Array, Array]:
    """Each form's row in the table of `tabulate_rules`, and the length of that ending."""
    at, known = find(table["ending_keys"], tails[:, None] & LAST[: LONGEST_ENDING + 1])
    depth = LONGEST_ENDING - known[:, ::-1].argmax(axis=1)
    return at[np.arange(len(tails)), depth], depth


def tabulate_shared(name: str, tails: Array) -> Arrays:
    tails = np.sort(tails)
    counts = np.zeros((len(tails), TAIL), np.float16)
    for length in range(1, TAIL + 1):
        _, group, sizes = np.unique(tails & LAST[length], return_inverse=True, return_counts=True)
        counts[:, length - 1] = np.log1p(sizes[group])
    return {name: tails, f"{name}_counts": counts}


def count_shared(table: Arrays, name: str, tails: Array) -> Array:
    """log(1 + the number of tabulated tails, or heads, that share 1, 2... 8 characters), [tails, 8]."""
    known = table[name]
    after = np.minimum(np.searchsorted(known, tails), len(known) - 1)
    before = np.maximum(after - 1, 0)
    nearest = np.where(known[after] ^ tails < known[before] ^ tails, after, before)
    counts = table[f"{name}_counts"].take(nearest, axis=0).astype(np.float32)
    return counts * np.tri(TAIL + 1, TAIL, -1, np.float32).take(shared_ending(tails, known[nearest]), axis=0)
