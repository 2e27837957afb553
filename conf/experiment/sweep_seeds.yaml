# @package _global_
# Any run, three times.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1,2
