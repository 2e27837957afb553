# The ranker with smaller layers and fewer candidates, for speed.
defaults:
  - ranker
  - _self_

sizes:
  char_embedding: 16
  char_hidden: 48
  char_backward: 16
  context_hidden: 32
dropout: 0.15
word_size: 40
head:
  candidates: 8
  finalists: 4
  candidate_size: 32
  hidden_size: 64
  dropout: 0.1
