# A smoke test: a few thousand English words, written and labelled by a language model.
defaults: [files, _self_]

name: sample
corpus:
  folder: samples/english
  parts: {train: [], dev: [], test: []}
