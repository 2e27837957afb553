_target_: lightning.pytorch.loggers.WandbLogger
project: lemmaflow
entity: null
group: null # the name of the run's or the sweep's folder
mode: offline # or online
