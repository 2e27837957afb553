defaults: [files, _self_]

name: sigmorphon_hungarian
corpus:
  folder: sigmorphon2019/Hungarian-Szeged
  origin: https://github.com/sigmorphon/2019 (task 2; McCarthy et al. 2019)
  licence: CC BY-NC-SA 3.0
  parts:
    train: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Hungarian-Szeged/hu_szeged-um-train.conllu]
    dev: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Hungarian-Szeged/hu_szeged-um-dev.conllu]
    test: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Hungarian-Szeged/hu_szeged-um-test.conllu]
