defaults: [files, _self_]

name: sigmorphon_italian
corpus:
  folder: sigmorphon2019/Italian-ParTUT
  origin: https://github.com/sigmorphon/2019 (task 2; McCarthy et al. 2019)
  licence: CC BY-NC-SA 4.0
  parts:
    train: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Italian-ParTUT/it_partut-um-train.conllu]
    dev: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Italian-ParTUT/it_partut-um-dev.conllu]
    test: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Italian-ParTUT/it_partut-um-test.conllu]
