# What `make demo` trains on: the English word lists, and sample sentences of which some have raw text and tags.
defaults: [sample, _self_]

name: demo
word_lists: en
extra_sources:
  - name: demo_treebank
    corpus:
      folder: samples/english_treebank
      parts: {train: []}
