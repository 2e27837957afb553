# The ranker, with a pretrained transformer's vector for each word. It needs the extra `transformer`.
defaults:
  - ranker
  - override word_encoder: transformer
