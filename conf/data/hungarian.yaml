defaults: [ud, _self_]

name: hungarian
treebank: UD_Hungarian-Szeged
release: r2.16
corpus:
  folder: corpora/hungarian
  licence: CC BY-NC-SA 3.0
