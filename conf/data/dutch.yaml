defaults: [ud, _self_]

name: dutch
treebank: UD_Dutch-Alpino
release: r2.16
corpus:
  folder: corpora/dutch
  licence: CC BY-SA 4.0
