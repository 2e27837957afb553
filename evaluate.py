"""Score a checkpoint, as in: python evaluate.py ckpt=runs/a/best.ckpt"""

from lemmaflow.cli.configured import evaluate

if __name__ == "__main__":
    evaluate()
