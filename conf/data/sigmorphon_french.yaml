defaults: [files, _self_]

name: sigmorphon_french
corpus:
  folder: sigmorphon2019/French-Sequoia
  origin: https://github.com/sigmorphon/2019 (task 2; McCarthy et al. 2019)
  licence: LGPL-LR
  parts:
    train: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_French-Sequoia/fr_sequoia-um-train.conllu]
    dev: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_French-Sequoia/fr_sequoia-um-dev.conllu]
    test: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_French-Sequoia/fr_sequoia-um-test.conllu]
