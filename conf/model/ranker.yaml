# lemmaflow's own model.
defaults:
  - char_encoder: lstm
  - context_encoder: lstm
  - word_encoder: none
  - head: ranker
  - _self_

name: ${hydra:runtime.choices.model}
sizes: # read by whichever encoders are chosen
  char_embedding: 32
  char_hidden: 64
  char_backward: 32
  context_hidden: 64
  context_bidirectional: true
dropout: 0.3
word_size: 80
separator_size: 8
tagger: # learns UPOS and FEATS where the corpus has them; null leaves it out
  context_size: 48
  hidden_size: 128
  dropout: 0.2
  weight: 0.5 # of its loss
udpipe_baseline: false
training:
  batch_words: 400
  epochs: {at_10k_words: 25, fewest: 3, most: 40}
  optimizer: {name: adamw, lr: 0.008, beta2: 0.99, weight_decay: 0.4, warmup: 0.04, decay: 0.9}
