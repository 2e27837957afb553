_target_: lemmaflow.nn.RecurrentContextEncoder
cell: window # one layer over five words, which runs only for those that need it
hidden_size: ${model.sizes.context_hidden}
bidirectional: ${model.sizes.context_bidirectional}
