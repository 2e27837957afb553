defaults: [ud, _self_]

name: hungarian
treebank: UD_Hungarian-Szeged
corpus:
  folder: corpora/hungarian
  licence: CC BY-NC-SA 3.0
