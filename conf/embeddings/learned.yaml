part:
  _target_: lemmaflow.nn.LearnedEmbeddings
  size: 32
  masking: 0.25
vocabulary:
  min_count: 5
  max_words: 10000
