# @package _global_
# Table 3 of the 2019 paper: ablations. Add data.tagger=FILE for its predicted word tags;
# without them, no_word_tags is the same model as none.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: mwe_attention
      data: fr_dict
      ablation: none,no_context,no_word_tags,no_position,no_simple_words,expression_tag
