defaults: [ud, _self_]

name: french
treebank: UD_French-Sequoia
corpus:
  folder: corpora/french
  licence: LGPL-LR
