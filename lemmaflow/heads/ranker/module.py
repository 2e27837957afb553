"""Ranks a form's candidate lemmas: first by the form alone, which leaves a few finalists, and then in context."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from lemmaflow.heads.ranker.codec import BLOCKED, RankerCodec
from lemmaflow.heads.ranker.legacy.weights import upgrade_weights
from lemmaflow.layers.dropout import Dropout
from lemmaflow.layers.encoders import pick
from lemmaflow.layers.head import IGNORED, Head, Sizes, Tensors
from lemmaflow.text.casing import CASINGS, SHAPES

# It scales up the features' direct scores: they are few, and compete with a network that can learn forms by heart.
_FEATURE_GAIN = 4.0
_PRIOR_LOSS_WEIGHT = 0.3
# Training starts by trusting a form's own lemmas, and then known ones.
_INITIAL_WEIGHTS = {"own_lemma.is_own": 0.75, "known_lemma.is_known": 0.25}


class _Scored(NamedTuple):
    scores: Tensor  # [words, candidates x casings + 1]; the last is for "none of these"
    hidden: Tensor  # each word's state
    states: Tensor  # each candidate's
    classes: Tensor | None  # [words, candidates, word classes]: log probabilities, if that candidate is the lemma


class RankerHead(Head):
    codec_class = RankerCodec

    def __init__(
        self,
        *,
        codec: RankerCodec,
        sizes: Sizes,
        candidate_size: int = 64,
        hidden_size: int = 128,
        agreement_size: int = 16,
        dropout: float = 0.2,
        name_dropout: float = 0.0,
        tag_weight: float = 1.0,
    ) -> None:
        super().__init__()
        self.register_load_state_dict_pre_hook(upgrade_weights)
        self.candidates = codec.options.candidates
        self.finalists = min(codec.options.finalists, self.candidates)
        self.feature_names = codec.features.column_names
        self.name_dropout = Dropout(name_dropout)
        self.shape = nn.Embedding(len(SHAPES), sizes.word)
        self.hashed_ids = nn.Embedding(codec.options.name_buckets, candidate_size)
        self.features = nn.Linear(len(self.feature_names), candidate_size)
        self.form = nn.Linear(sizes.word, candidate_size, bias=False)
        self.key = nn.Linear(candidate_size, candidate_size)
        self.prior = nn.Linear(candidate_size, len(CASINGS))
        self.direct = nn.Linear(len(self.feature_names), 1, bias=False)
        self.summary = nn.Linear(candidate_size, sizes.word, bias=False)
        self.hidden = nn.Linear(sizes.context + sizes.word, hidden_size)
        self.query = nn.Linear(hidden_size, 2 * candidate_size)
        self.casing_scores = nn.Linear(candidate_size, len(CASINGS))
        self.none = nn.Linear(hidden_size, 1)
        self.action = (
            nn.Linear(hidden_size, len(codec.expressions.actions)) if len(codec.expressions.actions) > 1 else None
        )
        # In an expression, each word's lemma also depends on those chosen for the first and the previous word.
        # That helps with annotated expressions, and harms where pairs are derived.
        has_agreement = agreement_size and codec.data.expressions.remembered and not codec.data.expressions.has_derived
        self.agreement_key = nn.Linear(candidate_size, agreement_size) if has_agreement else None
        self.agreement_query = nn.Linear(candidate_size, 2 * agreement_size) if has_agreement else None
        tags = len(codec.data.tag_labels) if tag_weight else 0
        self.tags = nn.Linear(hidden_size, tags) if tags else None
        # What derived pairs add to a form's priors. Without it they would pull running text towards their lemmas.
        has_own_priors = codec.data.expressions.has_derived
        self.expression_prior = nn.Linear(candidate_size, len(CASINGS)) if has_own_priors else None
        # A lemma is chosen together with its word class, so that the two agree.
        classes = len(codec.data.word_classes)
        self.class_of_candidate = nn.Linear(candidate_size, classes) if classes else None
        self.class_in_context = nn.Linear(hidden_size, classes) if classes else None
        self.dropout, self.tag_weight = Dropout(dropout), tag_weight
        nn.init.normal_(self.shape.weight, std=0.1)
        nn.init.zeros_(self.hashed_ids.weight)
        nn.init.zeros_(self.direct.weight)
        with torch.no_grad():
            self.direct.weight[0] = torch.tensor([_INITIAL_WEIGHTS.get(name, 0.0) for name in self.feature_names])
            self.none.bias.fill_(-2.0)
            if self.tags is not None:
                self.tags.bias.fill_(-3.0)

    def inherit(self, older: Head) -> None:
        """Takes over an older ranker's weights, for fine-tuning.

        A feature's weights follow its name, since the recipes may differ. A new feature starts without effect.
        """
        super().inherit(older)
        assert isinstance(older, RankerHead)
        if older.feature_names == self.feature_names:
            return
        for layer, older_layer in ((self.features, older.features), (self.direct, older.direct)):
            by_name = dict(zip(older.feature_names, older_layer.weight.data.T, strict=True))
            for name, column in zip(self.feature_names, layer.weight.data.T, strict=True):
                column[:] = by_name.get(name, 0)

    def _embed_ids(self, ids: Tensor) -> Tensor:
        if self.training:
            weights = self.name_dropout((ids > 0).float())
            if not ids.is_cpu:  # counting the kept ids would make the host wait for the device
                return (self.hashed_ids(ids.long()) * weights[..., None]).sum(dim=2)
            # Padding and dropout leave a fifth of the ids, and only those are looked up.
            ids, weights = ids.flatten(0, 1), weights.flatten(0, 1)
            bags, slots = weights.nonzero(as_tuple=True)
            embedded = self.hashed_ids.weight.index_select(0, ids[bags, slots]) * weights[bags, slots, None]
            sums = embedded.new_zeros(len(ids), embedded.shape[1]).index_add_(0, bags, embedded)
            return sums.unflatten(0, (-1, self.candidates))
        columns = [self.hashed_ids(column) for column in ids.long().unbind(dim=2)]
        return sum(columns[1:], columns[0])

    def encode_forms(self, inputs: Tensors, states: Tensor, vectors: Tensor) -> Tensors:
        """Gives keys [forms, finalists, width] and priors [forms, finalists, casings]; training keeps all."""
        vectors = vectors + self.shape(inputs["shapes"])
        features = inputs["features"].float()
        hidden = self.features(features) + self._embed_ids(inputs["names"]) + self.form(vectors)[:, None]
        hidden = hidden.relu()
        priors = (self.prior(hidden) + self.direct(features) * _FEATURE_GAIN).float()
        priors = priors.masked_fill(~inputs["casings"], BLOCKED)
        shares = priors.flatten(1).softmax(dim=1).reshape_as(priors).sum(dim=2)
        vectors = vectors + self.summary(torch.bmm(shares.detach()[:, None].to(hidden.dtype), hidden)[:, 0])
        if self.training:
            return {"vector": vectors, "keys": self.key(hidden), "priors": priors}
        merits = priors.amax(dim=2)
        if self.expression_prior is not None:
            in_expression = (priors + self.expression_prior(self.key(hidden))).amax(dim=2)
            merits = torch.maximum(merits.log_softmax(dim=1), in_expression.log_softmax(dim=1))
        finalists = merits.topk(self.finalists, dim=1).indices
        keys = self.key(pick(hidden, finalists))
        return {"vector": vectors, "keys": keys, "priors": pick(priors, finalists), "finalists": finalists}

    def _expression_priors(self, words: Tensors) -> Tensor:
        if self.expression_prior is None:
            return words["priors"]
        return words["priors"] + self.expression_prior(words["keys"])

    def _score_candidates(self, words: Tensors, priors: Tensor) -> _Scored:
        hidden = self.dropout(self.hidden(torch.cat([words["context"], words["vector"]], dim=1)).relu())
        added, multiplied = self.query(hidden).chunk(2, dim=1)
        keys = words["keys"]
        states = (keys + added[:, None]).relu()
        scores = self.casing_scores(states) + torch.bmm(keys, multiplied[:, :, None].to(keys.dtype))
        classes = None
        if self.class_of_candidate is not None and self.class_in_context is not None:
            of_candidates = self.class_of_candidate(keys).float().log_softmax(dim=2)
            joint = of_candidates + self.class_in_context(hidden).float().log_softmax(dim=1)[:, None]
            classes = joint.log_softmax(dim=2)
            agreement = joint[:, :, :1] - classes[:, :, :1]  # this is logsumexp, which onnxruntime is slow at
            scores = scores + agreement
        return _Scored(
            torch.cat([(scores + priors).flatten(1), self.none(hidden)], dim=1).float(), hidden, states, classes
        )

    def score(self, words: Tensors) -> Tensors:
        scores, _, _, classes = self._score_candidates(words, words["priors"])
        return {"probabilities": scores.softmax(dim=1)} | ({} if classes is None else {"word_classes": classes})

    def score_in_expression(self, words: Tensors) -> Tensors:
        scores, hidden, states, _ = self._score_candidates(words, self._expression_priors(words))
        output = {"probabilities": scores.softmax(dim=1)}
        if self.action is not None:
            output["actions"] = self.action(hidden).float().log_softmax(dim=1)
        if self.agreement_key is not None and self.agreement_query is not None:
            output |= {"offers": self.agreement_key(states).tanh(), "demands": self.agreement_query(states)}
        return output

    def _agreement(self, words: Tensors, states: Tensor) -> Tensor:
        """Gives what the right lemmas of the earlier words add to each score."""
        assert self.agreement_key is not None and self.agreement_query is not None
        right, position = words["right"].any(dim=2).to(states.dtype), words["position"]
        keys = self.agreement_key(torch.bmm(right[:, None], states)[:, 0]).tanh() * right.amax(dim=1, keepdim=True)
        first = torch.arange(len(position), device=position.device) - position
        earlier = torch.cat([keys.index_select(0, first), keys.roll(1, 0)], dim=1) * (position > 0)[:, None]
        gains = torch.bmm(self.agreement_query(states), earlier[:, :, None]).expand(-1, -1, len(CASINGS))
        return nn.functional.pad(gains.flatten(1), (0, 1))

    def loss(self, words: Tensors) -> Tensor:
        priors = torch.where(words["in_expression"][:, None, None], self._expression_priors(words), words["priors"])
        scores, hidden, states, classes = self._score_candidates(words, priors)
        if self.agreement_key is not None:
            scores = scores + self._agreement(words, states)
        right, labelled = words["right"].flatten(1), words["labelled"]
        reached = right.any(dim=1)
        total = (_marginal_nll(scores, torch.cat([right, ~reached[:, None]], dim=1)) * labelled).sum()
        total = total + _PRIOR_LOSS_WEIGHT * (_marginal_nll(priors.flatten(1), right) * reached).sum()
        if classes is not None:
            of_right_lemma = (classes * words["right"].any(dim=2, keepdim=True)).sum(dim=1)
            total = total + nn.functional.nll_loss(
                of_right_lemma, words["word_class"], ignore_index=IGNORED, reduction="sum"
            )
        if self.action is not None:
            actions = self.action(hidden).float()
            total = total + nn.functional.cross_entropy(actions, words["action"], ignore_index=IGNORED, reduction="sum")
        if self.tags is not None:
            tags = words["tags"].float()
            errors = nn.functional.binary_cross_entropy_with_logits(self.tags(hidden).float(), tags, reduction="none")
            total = total + self.tag_weight * (errors.sum(dim=1) * tags.any(dim=1)).sum()
        return total / len(scores)


def _marginal_nll(scores: Tensor, right: Tensor) -> Tensor:
    """Gives minus the log of the summed probability of all right answers."""
    return -((scores.softmax(dim=1) * right).sum(dim=1) + 1e-12).log()
