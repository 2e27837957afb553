defaults: [auto, _self_]

accelerator: gpu
precision: 16-mixed
