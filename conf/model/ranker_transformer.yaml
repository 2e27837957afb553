# The ranker, with a pretrained transformer's vector for each word. It needs the extra `transformer`.
defaults:
  - ranker
  - override word_encoder: transformer
  - _self_

head:
  settles_at: null # the form alone knows much less than this context
  tag_weight: 0.3 # the transformer knows the grammar already, and heavier tag losses only crowd out the lemmas
tagger:
  weight: 0.15
