defaults: [ud, _self_]

name: english
treebank: UD_English-EWT
corpus:
  folder: corpora/english
  licence: CC BY-SA 4.0
