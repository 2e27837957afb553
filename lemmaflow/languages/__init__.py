"""What is known of each language, as data: its treebanks, their lemma marks, and its open word lists."""
