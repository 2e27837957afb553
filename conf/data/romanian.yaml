defaults: [ud, _self_]

name: romanian
treebank: UD_Romanian-RRT
corpus:
  folder: corpora/romanian
  licence: CC BY-SA 4.0
