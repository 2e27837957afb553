"""Train a lemmatizer, as in: python train.py model=ranker data=latin"""

from lemmaflow.cli.configured import main

if __name__ == "__main__":
    main("train")
