defaults: [latin_files, _self_]

name: evalatin
enclitics: [] # it leaves them on their words
skip_malformed: true # the published training file has two malformed lines
corpus:
  folder: evalatin2020
  origin: https://github.com/CIRCSE/LT4HALA (Sprugnoli, Passarotti, Cecchini & Pellegrini 2020)
  licence: CC BY-NC-SA 4.0
  archive: https://github.com/CIRCSE/LT4HALA/archive/74d5d02.zip
  parts:
    train: ["*/2020/data_and_doc/training_data_*/*.conllu"]
    test-classical:
      - "*/gold_EvaLatin/Caesar*.conllu"
      - "*/gold_EvaLatin/Cicero*.conllu"
      - "*/gold_EvaLatin/Plinius*.conllu"
      - "*/gold_EvaLatin/Seneca*.conllu"
      - "*/gold_EvaLatin/Tacitus*.conllu"
    test-cross-genre: ["*/gold_EvaLatin/Horatius*.conllu"]
    test-cross-time: ["*/gold_EvaLatin/*Summa*.conllu"]
