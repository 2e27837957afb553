_target_: lemmaflow.nn.AffixCharEncoder
embedding_size: ${model.sizes.char_embedding}
hidden_size: ${model.sizes.char_hidden}
first: 3
last: 8
