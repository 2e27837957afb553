# What training and evaluation have in common.
output_dir: outputs/${oc.env:LEMMAFLOW_RUN,run}
overwrite: false # replace a finished run in output_dir
allow_classes: [] # import paths of your own parts that a checkpoint may use

hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${output_dir}
    subdir: ${hydra.job.num}
  callbacks:
    sweep_table:
      _target_: lemmaflow.cli.closing_table.SweepTable
  help:
    app_name: lemmaflow ${hydra.job.config_name}
    template: |
      usage: ${hydra.help.app_name} [-m] [GROUP=CHOICE ...] [KEY=VALUE ...]

        lemmaflow train data=latin
        lemmaflow train data=files data.train=a.conllu data.test=b.conllu output_dir=runs/a
        lemmaflow train -m model=bgru_bgru,blstm_blstm data=bengali cv.folds=4
        lemmaflow evaluate ckpt=runs/a/best.ckpt data.test=c.conllu

      Groups and their choices:

      $APP_CONFIG_GROUPS
      Keys and their values:

      $CONFIG
      docs/configuration.md explains them. --hydra-help lists Hydra's own flags.
