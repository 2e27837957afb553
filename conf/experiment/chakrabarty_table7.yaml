# @package _global_
# Table 7 of the 2017 paper: each embedding alone.
cv:
  folds: 4
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: blstm_blstm
      data: bengali,hindi,latin,spanish
      ablation: no_characters,no_vectors
