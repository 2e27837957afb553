"""How a benchmark gives its figures."""

import argparse
import json
from pathlib import Path
from typing import Any

from lemmaflow.files import write_json


def parser_for(description: str | None) -> argparse.ArgumentParser:
    """Gives a parser that has the option of `report`."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--metrics", type=Path, help="a JSON file for the figures")
    return parser


def report(figures: dict[str, Any], path: Path | None) -> None:
    print(json.dumps(figures, indent=2, ensure_ascii=False))
    if path:
        write_json(path, figures)
