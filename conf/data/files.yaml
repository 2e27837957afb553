# Your own files. Every other data config starts from this one.
_target_: lemmaflow.training.TokenDataModule # reads and splits them
name: files
train: null # each of these is a file or a [list,of,files]
dev: null # without one, a seeded tenth of train is held out; [] holds nothing out
test: null
words: null # simple words with their lemmas, to mix in
word_ratio: 1.0 # simple words in an epoch, for each expression; 0 leaves them out
derive_expressions: false # also learn expressions, made from the training file's dependencies and features
plain_lemmas: false # take the annotation marks out of a treebank's lemmas, as in yli#opisto
extra_sources: [] # names of other data configs, or mappings with the keys of this one
convention: null # of its lemmas; null is its name. One model keeps the conventions of its sources apart

unit: auto # auto: by the format; types: expressions, split by lemma; tokens: expressions, split by row
ignore_case: false # in scoring
format: null # see docs/formats.md; null tells it from the file
encoding: utf-8
skip_malformed: false
form_column: null # a name, or a number counted from 1
lemma_column: null
sheet: null
layout: null # of words in rows: sentences, text or list; null tells it from the file
language: null # in TEI, the xml:lang to read; null is the commonest
max_words: null # the network trains on a sample of this many; the lexicon still sees all

word_tags_column: null # for the attention head
tagger: null # a UDPipe model that predicts word tags instead
tagger_features: false # use its morphological features too

enclitics: [] # that texts join to the word before, as Latin que; with its hyphen, as French -tu
abbreviations: [] # beside those that the corpus has; they keep their full stop, and end no sentence
same_letters: [] # groups that texts use for each other, as in [[u, v], [e, ae]]; each starts with a single letter

raw_text: null # for fastText vectors, and as evidence for the ranker
headwords: null # evidence for the ranker: a lemma on each line
dictionary: null # evidence for the ranker: forms with their lemmas
word_lists: null # evidence for the ranker: a language, whose open dictionary and word frequencies it then uses
commercial: false # take only the word lists whose licence allows commercial use

root: null # searched first for named data
corpus: null # where named data lies, and where it comes from
