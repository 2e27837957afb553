part:
  _target_: lemmaflow.nn.FixedEmbeddings
vectors:
  path: ??? # fastText .bin, word2vec .bin, or text (.vec)
  encoding: utf-8
  max_words: 50000 # kept in the checkpoint, beside the training forms
  max_ngrams: 100000
  max_size: 100 # wider vectors are cut to this many principal directions
