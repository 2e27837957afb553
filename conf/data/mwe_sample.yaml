# A smoke test: a few hundred French expressions, written and labelled by a language model.
defaults: [mwe_files, _self_]

name: mwe_sample
corpus:
  folder: samples/french_expressions
  parts: {train: [], dev: [], test: []}
