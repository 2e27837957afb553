_target_: lemmaflow.nn.RecurrentContextEncoder
cell: window # one layer over a word and its neighbours, which runs only for the words that need it
reach: ${oc.select:model.sizes.context_reach,2} # words to each side
hidden_size: ${model.sizes.context_hidden}
bidirectional: ${model.sizes.context_bidirectional}
