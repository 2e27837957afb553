# A smoke test: a few hundred French expressions, written and labelled by a language model.
defaults: [mwe_files, _self_]

name: mwe_sample
stand_in: true # data.train replaces all of it, and not just its training part
corpus:
  folder: samples/french_expressions
  parts: {train: [], dev: [], test: []}
