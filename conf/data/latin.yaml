defaults: [ud, _self_]

name: latin
treebank: UD_Latin-PROIEL
corpus:
  folder: corpora/latin
  licence: CC BY-NC-SA 3.0
