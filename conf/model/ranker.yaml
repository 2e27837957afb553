# lemmaflow's own model.
defaults:
  - char_encoder: lstm
  - context_encoder: lstm
  - head: ranker
  - _self_
  - override /embeddings@_global_.embeddings: learned

name: ${hydra:runtime.choices.model}
sizes: # read by whichever encoders are chosen
  char_embedding: 32
  char_hidden: 80
  char_backward: 48
  char_masking: 0.1
  context_hidden: 96
  context_bidirectional: true
dropout: 0.25
word_size: 96
separator_size: 8
udpipe_baseline: false
training:
  batch_words: 400
  epochs: {at_10k_words: 40, fewest: 3, most: 40}
  optimizer: {name: adamw, lr: 0.005, beta2: 0.99, weight_decay: 0.05, warmup: 0.04, decay: 0.9}
