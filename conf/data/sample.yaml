# A smoke test: a few thousand English words, written and labelled by a language model.
defaults: [files, _self_]

name: sample
stand_in: true # data.train replaces all of it, and not just its training part
corpus:
  folder: samples/english
  parts: {train: [], dev: [], test: []}
