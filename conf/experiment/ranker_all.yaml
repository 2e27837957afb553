# @package _global_
# The default model on every named corpus.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: ranker
      data: bengali,catalan,dutch,english,french,hindi,hungarian,italian,latin,polish,portuguese,romanian,spanish,sigmorphon_dutch,sigmorphon_french,sigmorphon_hungarian,sigmorphon_italian,sigmorphon_latin,sigmorphon_polish,evalatin,fr_dict,it_dict,pt_dict,br_dict,pl_dict,pl_corpus
