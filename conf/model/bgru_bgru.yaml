# Chakrabarty, Pandit & Garain (2017), with GRUs.
defaults:
  - char_encoder: gru
  - context_encoder: gru
  - word_encoder: none
  - head: edit_tree
  - _self_
  - override /embeddings@_global_.embeddings: fasttext

name: ${hydra:runtime.choices.model}
sizes: # read by whichever encoders are chosen
  char_embedding: 10
  char_hidden: 64
  char_backward: null
  context_hidden: 64
  context_bidirectional: true
dropout: 0.2
word_size: null
separator_size: 0
tagger: null # as published; model.tagger={} adds one
udpipe_baseline: false
training:
  batch_words: 400
  epochs: {at_10k_words: 30, fewest: 4, most: 40}
  optimizer: {name: adam, lr: 0.006, beta2: 0.999, weight_decay: 0.0, warmup: 0.0, decay: 0.4}
