defaults: [ud, _self_]

name: spanish
treebank: UD_Spanish-AnCora
release: r2.16
corpus:
  folder: corpora/spanish
  licence: CC BY 4.0
