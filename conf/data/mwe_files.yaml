# Your own expressions.
defaults: [files, _self_]

_target_: lemmaflow.training.TypeDataModule
name: mwe_files
unit: types
