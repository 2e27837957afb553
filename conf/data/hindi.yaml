defaults: [ud, _self_]

name: hindi
treebank: UD_Hindi-HDTB
release: r2.16
corpus:
  folder: corpora/hindi
  licence: CC BY-NC-SA 4.0
