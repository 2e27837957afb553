"""Train a lemmatizer, as in: python train.py model=ranker data=latin"""

from lemmaflow.cli.configured import train

if __name__ == "__main__":
    train()
