# What `make demo` trains on: the English sample, and a few sentences with raw text, contractions and tags.
defaults: [sample, _self_]

name: demo
extra_sources:
  - name: demo_treebank
    corpus:
      folder: samples/english_treebank
      parts: {train: []}
