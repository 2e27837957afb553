# The ranker with smaller layers, fewer candidates and a context of five words, for speed.
defaults:
  - ranker
  - _self_
  - override char_encoder: affixes
  - override context_encoder: window

sizes:
  char_embedding: 16
  char_hidden: 96
  context_hidden: 24
dropout: 0.1
word_size: 32
head:
  candidates: 6
  finalists: 3
  settling_cost: 0.15
  stores_guessed_forms: true
  candidate_size: 32
  hidden_size: 64
  dropout: 0.05
tagger:
  context_size: 0
  hidden_size: 64
