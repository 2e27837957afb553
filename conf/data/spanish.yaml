defaults: [ud, _self_]

name: spanish
treebank: UD_Spanish-AnCora
corpus:
  folder: corpora/spanish
  licence: CC BY 4.0
