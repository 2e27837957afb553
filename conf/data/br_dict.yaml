defaults: [mwe_files, _self_]

name: br_dict
corpus:
  folder: mwe/br_dict
  origin: DELACF_PB and DELAF_PB (Muniz, Nunes & Laporte), in https://github.com/UnitexGramLab/unitex-lingua
  licence: LGPL-LR
  parts: {train: [], dev: [], test: [], words: []}
