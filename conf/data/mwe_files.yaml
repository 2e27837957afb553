# Your own expressions.
defaults: [files, _self_]

name: mwe_files
unit: types
