defaults: [mwe_files, _self_]

name: it_dict
corpus:
  folder: mwe/it_dict
  origin: mini-delacf and mini-delaf (Vietri & Elia), in https://github.com/UnitexGramLab/unitex-lingua
  licence: LGPL-LR
  parts: {train: [], dev: [], test: [], words: []}
