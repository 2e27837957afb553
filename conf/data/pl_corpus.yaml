defaults: [files, _self_]

name: pl_corpus
unit: tokens
ignore_case: true # the source lower-cased its lemmas
corpus:
  folder: mwe/pl_corpus
  origin: the KPWr keyword phrases (Marcińczuk, Kuboń, Broda et al.), in https://github.com/CLARIN-PL/Polem
  licence: CC BY 3.0
  parts: {train: [], dev: [], test: []}
