defaults: [ud, _self_]

name: french
treebank: UD_French-Sequoia
release: r2.16
corpus:
  folder: corpora/french
  licence: LGPL-LR
