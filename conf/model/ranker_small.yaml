# The ranker of `get`. Word lists carry its vocabulary, so its network can be small, and has no RNN.
defaults:
  - ranker
  - _self_
  - override char_encoder: affixes
  - override context_encoder: window

sizes:
  char_embedding: 16
  char_hidden: 160
  context_hidden: 48
  context_reach: 3
dropout: 0.25
word_size: 40
head:
  candidates: 10
  finalists: 4
  candidate_size: 40
  hidden_size: 64
  dropout: 0.1
  tag_weight: 0
tagger:
  context_size: 0
  hidden_size: 64
  dropout: 0.1
  weight: 1.0
