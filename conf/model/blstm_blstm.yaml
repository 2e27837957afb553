# Chakrabarty, Pandit & Garain (2017), with LSTMs.
defaults:
  - bgru_bgru
  - override char_encoder: lstm
  - override context_encoder: lstm
