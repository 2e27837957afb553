defaults: [ud, _self_]

name: polish
treebank: UD_Polish-PDB
corpus:
  folder: corpora/polish
  licence: CC BY-NC-SA 4.0
