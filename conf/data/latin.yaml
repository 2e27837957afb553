defaults: [ud, _self_]

name: latin
treebank: UD_Latin-PROIEL
release: r2.16
enclitics: [que, ne, ve, cum]
abbreviations: [App., Cn., Mam., Ser., Sp., Ti., Tib., Cos., Coss., Kal.]
same_letters: [[u, v], [i, j], [e, ae, oe]]
corpus:
  folder: corpora/latin
  licence: CC BY-NC-SA 3.0
