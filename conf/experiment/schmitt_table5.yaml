# @package _global_
# Subclasses: the runs of Table 4, read with `lemmaflow compare --metric lemma_is_form_accuracy` and its siblings.
defaults: [schmitt_table4]
