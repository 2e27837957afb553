"""Score a checkpoint, as in: python evaluate.py ckpt=runs/a/best.ckpt"""

from lemmaflow.cli.configured import main

if __name__ == "__main__":
    main("evaluate")
