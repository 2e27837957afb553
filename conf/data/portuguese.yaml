defaults: [ud, _self_]

name: portuguese
treebank: UD_Portuguese-Bosque
corpus:
  folder: corpora/portuguese
  licence: CC BY-SA 4.0
