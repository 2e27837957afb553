defaults: [ud, _self_]

name: english
treebank: UD_English-EWT
release: r2.16
corpus:
  folder: corpora/english
  licence: CC BY-SA 4.0
