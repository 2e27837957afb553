# Trained on the run's training text and on data.raw_text.
part:
  _target_: lemmaflow.nn.FixedEmbeddings
vectors:
  max_words: 50000 # kept in the checkpoint, beside the training forms
  max_ngrams: 100000
  # The rest goes to fasttext.train_unsupervised.
  model: skipgram
  dim: 100
  epoch: null # from 5 to 40, by the text's size
  minCount: 1
  bucket: 200000
  thread: 1 # more are faster, but not repeatable
