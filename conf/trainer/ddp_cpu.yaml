defaults: [cpu, _self_]

devices: 2
strategy: ddp
threads: 1
