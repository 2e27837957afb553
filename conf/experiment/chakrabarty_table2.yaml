# @package _global_
# Tables 2, 4 and 5 of the 2017 paper: all and unseen words, with and without the restriction.
cv:
  folds: 4
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: blstm_blstm,bgru_bgru
      data: bengali,hindi,latin,spanish
