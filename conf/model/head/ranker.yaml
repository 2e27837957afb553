_target_: lemmaflow.nn.RankerHead
candidates: 14 # for each form
finalists: 6 # of those, judged in context
candidate_size: 64
hidden_size: 128
agreement_size: 16 # how much a word of an expression hears of the lemmas before it; 0 switches that off
name_buckets: 16384
dropout: 0.2
name_dropout: 0.5
tag_weight: 1.0 # of predicting the corpus's tags as a side task; 0 switches it off
