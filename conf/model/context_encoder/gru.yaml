_target_: lemmaflow.nn.RecurrentContextEncoder
cell: gru
hidden_size: ${model.sizes.context_hidden}
bidirectional: ${model.sizes.context_bidirectional}
