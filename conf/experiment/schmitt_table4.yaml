# @package _global_
# Table 4 of the 2019 paper: beside the UDPipe baseline (udpipe_iob_accuracy, on dev).
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: mwe_attention
      data: fr_dict,pl_corpus,pl_dict
