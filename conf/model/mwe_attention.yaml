# Schmitt & Constant (2019).
defaults:
  - char_encoder: gru
  - context_encoder: gru
  - word_encoder: none
  - head: attention
  - _self_

name: ${hydra:runtime.choices.model}
sizes: # read by whichever encoders are chosen
  char_embedding: 32
  char_hidden: 192
  char_backward: 0
  context_hidden: 192
  context_bidirectional: false
dropout: 0.25
word_size: null
separator_size: 0
tagger: null # as published; model.tagger={} adds one
udpipe_baseline: true # on expressions, if the udpipe extra is installed
training:
  batch_words: 200
  epochs: {at_10k_words: 10, fewest: 2, most: 40}
  optimizer: {name: adam, lr: 0.005, beta2: 0.98, weight_decay: 0.0, warmup: 0.02, decay: 0.9}
