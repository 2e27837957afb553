defaults: [ud, _self_]

name: italian
treebank: UD_Italian-ISDT
release: r2.16
corpus:
  folder: corpora/italian
  licence: CC BY-NC-SA 3.0
