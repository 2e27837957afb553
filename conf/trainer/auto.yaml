# Any other argument of lightning.Trainer can be added, as in +trainer.accumulate_grad_batches=2.
accelerator: auto
devices: 1
num_nodes: 1
strategy: auto
precision: 32-true
max_epochs: null # by the corpus's size; see model.training.epochs
gradient_clip_val: 5.0
log_every_n_steps: 20
enable_progress_bar: null # on a terminal
threads: null # of torch on a CPU; null takes all cores
