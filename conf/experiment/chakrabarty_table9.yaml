# @package _global_
# Table 9 of the 2017 paper: five more languages.
cv:
  folds: 4
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: blstm_blstm
      data: catalan,dutch,hungarian,italian,romanian
