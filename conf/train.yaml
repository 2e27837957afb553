defaults:
  - shared
  - _self_
  - embeddings: none # a model may choose others
  - model: ranker
  - data: sample
  - trainer: auto
  - logger: wandb
  - callbacks: default
  - ablation: null # names for single overrides, so that one sweep can run them one by one
  - experiment: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
init: null # a checkpoint to fine-tune; it decides the architecture and the schedule
resume: null # an unfinished output_dir resumes by itself; true continues a finished one; or the path of a last.ckpt
cv:
  folds: null # cross-validate over all of the data
