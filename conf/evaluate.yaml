defaults:
  - shared
  - _self_
  - data: files # without data.test, the run's own dev and test sets
  - trainer: auto
  - logger: none
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

ckpt: ??? # or the folder of a run, or of a cross-validation
beam: null # for the attention head; null keeps the run's
restrict: null # for the edit-tree head; null keeps the run's
