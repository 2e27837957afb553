# @package _global_
# Tables 3 and 6 of the 2017 paper: without the applicable-trees input.
cv:
  folds: 4
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: blstm_blstm,bgru_bgru
      data: bengali,hindi,latin,spanish
      model.head.applicable_input: false
