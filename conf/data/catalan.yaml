defaults: [ud, _self_]

name: catalan
treebank: UD_Catalan-AnCora
release: r2.16
corpus:
  folder: corpora/catalan
  licence: CC BY 4.0
