# Your own Latin files, with the conventions that Latin editions differ in.
defaults: [files, _self_]

name: latin_files
enclitics: [que, ne, ve, cum]
abbreviations: [App., Cn., Mam., Ser., Sp., Ti., Tib., Cos., Coss., Kal.]
same_letters: [[u, v], [i, j], [e, ae, oe]]
