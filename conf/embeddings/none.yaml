part:
  _target_: lemmaflow.nn.NoEmbeddings
