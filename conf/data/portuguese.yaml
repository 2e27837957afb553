defaults: [ud, _self_]

name: portuguese
treebank: UD_Portuguese-Bosque
release: r2.16
corpus:
  folder: corpora/portuguese
  licence: CC BY-SA 4.0
