# @package _global_
# Table 2 of the 2019 paper: all and unknown expressions, and words.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: mwe_attention
      data: fr_dict,it_dict,pt_dict,br_dict,pl_dict,pl_corpus
