_target_: lemmaflow.nn.RankerHead
recipe: null # of candidates and features; null is the newest, or with init= the checkpoint's
without: [] # for ablations: sources, features or hashed ids to leave out of it
jackknife: true # false describes each training word by a lexicon that has seen it
candidates: 14 # for each form
finalists: 6 # of those, judged in context
settles_at: 0.95 # a lemma this likely by its form alone holds in every sentence, which saves time; null for never
ambiguity_factor: 4 # a form with several lemmas needs this many times the odds to be settled
settling_cost: 0.03 # points of accuracy that may go by lowering settles_at after training; 0 keeps it
stores_guessed_forms: false # true makes the model file larger and faster; a model with word lists always does it
candidate_size: 64
hidden_size: 128
agreement_size: 16 # each lemma of an expression also depends on the earlier ones; 0, or derived pairs, switch it off
name_buckets: 16384 # rows of the table that embeds hashed ids: edits, endings and classes
dropout: 0.2
name_dropout: 0.5
tag_weight: 1.0 # of predicting the corpus's tags as a side task; 0 switches it off

# These apply only to a model with data.word_lists or data.dictionary.
listed_ambiguity_factor: 50 # in the place of ambiguity_factor; other kinds of text may prefer a rare reading
joint_classes: true # choose each lemma together with its part of speech
homographs: true # in training, a form's rarer readings stand in for other words with the same tags
forgetting: 0.2 # the share of its pairs that each lexicon of the jackknife leaves out
