defaults: [mwe_files, _self_]

name: pt_dict
corpus:
  folder: mwe/pt_dict
  origin: DelacfNomesAdv_V2 and Delaf_V2 (Ranchhod, Mota & Baptista), in https://github.com/UnitexGramLab/unitex-lingua
  licence: LGPL-LR
  parts: {train: [], dev: [], test: [], words: []}
