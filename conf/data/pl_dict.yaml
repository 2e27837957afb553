defaults: [mwe_files, _self_]

name: pl_dict
corpus:
  folder: mwe/pl_dict
  origin: SEJF and SEJFEK (Czerepowicka, Makowiecki & Savary), inflected from the patterns in https://github.com/w-jaworski/ENIAM
  licence: CC BY-SA; its simple words LGPL-LR
  parts: {train: [], dev: [], test: [], words: []}
