defaults: [latin_files, _self_]

name: sigmorphon_latin
corpus:
  folder: sigmorphon2019/Latin-Perseus
  origin: https://github.com/sigmorphon/2019 (task 2; McCarthy et al. 2019)
  licence: CC BY-NC-SA 2.5
  parts:
    train: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Latin-Perseus/la_perseus-um-train.conllu]
    dev: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Latin-Perseus/la_perseus-um-dev.conllu]
    test: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Latin-Perseus/la_perseus-um-test.conllu]
