_target_: lemmaflow.nn.AttentionHead
hidden_size: 192
attention_size: 64
embedding_size: 32
tag_size: 8
dropout: 0.25
word_tags: true # where data.word_tags_column or data.tagger gives them
expression_tag: false # the gold tag of the whole expression, from the pos column
position: true # the word's position and the expression's length
beam: 1
