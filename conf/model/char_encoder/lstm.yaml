_target_: lemmaflow.nn.RecurrentCharEncoder
cell: lstm
embedding_size: ${model.sizes.char_embedding}
hidden_size: ${model.sizes.char_hidden}
backward_size: ${model.sizes.char_backward} # null is hidden_size; 0 reads left to right only
