# @package _global_
# Unseen words: the runs of Table 2, read with `lemmaflow compare --metric unseen_accuracy`.
defaults: [chakrabarty_table2]
