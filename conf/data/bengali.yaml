defaults: [files, _self_]

name: bengali
corpus:
  folder: corpora/bengali
  origin: https://github.com/banglanlp/bnlp-resources (Chakrabarty, Pandit & Garain 2017; split by Alam et al. 2021)
  licence: CC BY-NC-SA 4.0
  parts:
    train: [https://raw.githubusercontent.com/banglanlp/bnlp-resources/29225a3/lemma/train.txt]
    dev: [https://raw.githubusercontent.com/banglanlp/bnlp-resources/29225a3/lemma/dev.txt]
    test: [https://raw.githubusercontent.com/banglanlp/bnlp-resources/29225a3/lemma/test.txt]
