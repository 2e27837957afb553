# Any Universal Dependencies treebank, as in data=ud data.treebank=UD_Finnish-TDT.
defaults: [files, _self_]

name: ${data.treebank}
treebank: ???
release: r2.18
corpus:
  folder: ud/${data.treebank}
  origin: https://github.com/UniversalDependencies/${data.treebank}
  licence: each treebank has its own, in LICENSE.txt at the source
  release: ${data.release}
  archive: ${data.corpus.origin}/archive/refs/tags/${data.release}.zip
  parts:
    train: ["*-ud-train*.conllu"]
    dev: ["*-ud-dev.conllu"]
    test: ["*-ud-test.conllu"]
