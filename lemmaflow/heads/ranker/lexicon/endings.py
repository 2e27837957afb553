"""Ending rules, such as -ies to -y, and which of them go with each ending that training has seen."""

from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.ranker.lexicon.packed import TAIL, last
from lemmaflow.text.arrays import Array, find, rank_in_group

LONGEST_ENDING = TAIL - 1
RULES_FOR_ENDING = 20
_BACK_OFF = 2.0  # a shorter ending weighs as much as this many pairs


@dataclass
class Rules:
    """Rule n removes `removed[n]` characters from a form's end, and appends `added[n]`. Rule 0 changes nothing."""

    removed: Array
    added: list[str]
    usual_ending: str  # what rules add most often


@dataclass
class EndingTable:
    """The likeliest rules of each known ending, with a row for each. Rule 0 fills unused slots, with a share of 0."""

    keys: Array  # sorted tails
    rules: Array  # [endings, RULES_FOR_ENDING], the likeliest first
    shares: Array
    sizes: Array  # how many distinct (form, lemma) pairs have the ending

    @classmethod
    def build(cls, tails: Array, rules: Array, removed: Array) -> "EndingTable":
        """Counts which rules go with each ending.

        The inputs have an item for each (form, lemma) pair: the form's tail, the rule, and how much it removes.
        """
        rule_count = int(rules.max(initial=0)) + 1
        levels = []
        top_rules, top_shares = np.zeros((1, RULES_FOR_ENDING), np.int64), np.eye(1, RULES_FOR_ENDING)
        shorter = np.zeros(len(tails), np.int64)  # each pair's ending of the level before
        for length in range(LONGEST_ENDING + 1):
            keys, first, ending, sizes = np.unique(
                last(tails, length), return_index=True, return_inverse=True, return_counts=True
            )
            fits = removed <= length
            parents = shorter[first]
            top_rules, top_shares = _likeliest(
                ending[fits], rules[fits], top_rules[parents], top_shares[parents], rule_count
            )
            levels.append((keys, top_rules, top_shares, sizes))
            # A longer ending adds nothing once it has a single pair whose rule fits, or once the form is used up.
            going_on = ((sizes[ending] > 1) | ~fits) & (tails != last(tails, length))
            tails, rules, removed, shorter = tails[going_on], rules[going_on], removed[going_on], ending[going_on]
            if not len(tails):
                break
        keys, top_rules, top_shares, sizes = map(np.concatenate, zip(*levels, strict=True))
        order = np.argsort(keys)
        small_rules = top_rules[order].astype(np.min_scalar_type(rule_count))
        return cls(keys[order], small_rules, top_shares[order].astype(np.float16), sizes[order].astype(np.int32))

    def longest_known(self, tails: Array) -> tuple[Array, Array]:
        """Gives the row of each form's longest known ending, and that ending's length."""
        at, known = find(self.keys, last(tails[:, None], np.arange(LONGEST_ENDING + 1)))
        lengths = LONGEST_ENDING - known[:, ::-1].argmax(axis=1)
        return at[np.arange(len(tails)), lengths], lengths


def _likeliest(
    endings: Array, rules: Array, parent_rules: Array, parent_shares: Array, rule_count: int
) -> tuple[Array, Array]:
    """Gives each ending's best rules and their shares: its pairs' votes, smoothed towards the next shorter ending."""
    inherited = parent_shares > 0
    endings = np.concatenate([endings, np.nonzero(inherited)[0]])
    votes = np.concatenate([np.ones(len(rules)), _BACK_OFF * parent_shares[inherited]])
    rules = np.concatenate([rules, parent_rules[inherited]])
    distinct, which = np.unique(endings * rule_count + rules, return_inverse=True)
    endings, rules = np.divmod(distinct, rule_count)
    weights = np.bincount(which, votes)
    shares = weights / np.bincount(endings, weights)[endings]

    order = np.argsort(endings - shares / 2, kind="stable")
    rank = rank_in_group(endings[order])
    kept, rank = order[rank < RULES_FOR_ENDING], rank[rank < RULES_FOR_ENDING]
    top_rules, top_shares = np.zeros_like(parent_rules), np.zeros_like(parent_shares)
    top_rules[endings[kept], rank] = rules[kept]
    top_shares[endings[kept], rank] = shares[kept]
    return top_rules, top_shares
