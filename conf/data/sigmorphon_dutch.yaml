defaults: [files, _self_]

name: sigmorphon_dutch
corpus:
  folder: sigmorphon2019/Dutch-LassySmall
  origin: https://github.com/sigmorphon/2019 (task 2; McCarthy et al. 2019)
  licence: CC BY-SA 4.0
  parts:
    train: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Dutch-LassySmall/nl_lassysmall-um-train.conllu]
    dev: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Dutch-LassySmall/nl_lassysmall-um-dev.conllu]
    test: [https://raw.githubusercontent.com/sigmorphon/2019/8e6abdb/task2/UD_Dutch-LassySmall/nl_lassysmall-um-test.conllu]
