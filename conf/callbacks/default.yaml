early_stopping:
  _target_: lightning.pytorch.callbacks.EarlyStopping
  monitor: dev/accuracy
  mode: max
  patience: 20 # long, since the last epochs, at a low learning rate, gain the most
  check_on_train_epoch_end: true
