"""`lemmaflow info`."""

import json
from argparse import Namespace

from lemmaflow.model.model_file import read_info


def run(arguments: Namespace) -> None:
    print(json.dumps(read_info(arguments.model), indent=2, ensure_ascii=False))
