"""`lemmaflow serve`."""

import importlib.util
from argparse import Namespace
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.lemmatizer import Lemmatizer
from lemmaflow.model.stored_models import short_name


def run(arguments: Namespace) -> None:
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise LemmaflowError("The service needs the extra `serve`. Run: pip install fastapi uvicorn")
    from lemmaflow.service.app import make_app
    from lemmaflow.service.server import serve

    typed = list(dict.fromkeys(arguments.models))
    if arguments.dictionary and len(typed) > 1:
        raise LemmaflowError("A dictionary is for one language. Serve its model in a process of its own.")
    loaded = [Lemmatizer.load(model, arguments.threads, arguments.dictionary, arguments.convention) for model in typed]
    names = [short_name(Path(model)) for model in typed]  # clients are not told of the server's folders
    models = dict(zip(names if len(set(names)) == len(names) else typed, loaded, strict=True))
    app = make_app(models, arguments.max_body, other_names=dict(zip(typed, loaded, strict=True)))
    serve(app, arguments.host, arguments.port)
