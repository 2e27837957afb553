defaults: [ud, _self_]

name: polish
treebank: UD_Polish-PDB
release: r2.16
corpus:
  folder: corpora/polish
  licence: CC BY-NC-SA 4.0
