# @package _global_
# A small grid.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.training.optimizer.lr: 0.004,0.008,0.016
      model.dropout: 0.2,0.4
