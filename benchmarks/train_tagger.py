"""Trains a small UDPipe part-of-speech tagger, for data.tagger: python train_tagger.py TREEBANK.conllu OUTPUT"""

import sys
from pathlib import Path

import peers

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions

if __name__ == "__main__":
    treebank, output = map(Path, sys.argv[1:])
    peers.train_udpipe(read_labelled(treebank, ReadOptions()), [], output, "iterations=2;use_xpostag=0;use_feats=0")
