defaults: [ud, _self_]

name: romanian
treebank: UD_Romanian-RRT
release: r2.16
corpus:
  folder: corpora/romanian
  licence: CC BY-SA 4.0
