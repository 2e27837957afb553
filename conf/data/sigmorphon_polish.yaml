defaults: [files, _self_]

name: sigmorphon_polish
corpus:
  folder: sigmorphon2019/Polish-SZ
  origin: https://github.com/sigmorphon/2019 (task 2; McCarthy et al. 2019)
  licence: GNU GPL 3.0
  parts:
    train: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Polish-SZ/pl_sz-um-train.conllu]
    dev: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Polish-SZ/pl_sz-um-dev.conllu]
    test: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Polish-SZ/pl_sz-um-test.conllu]
