"""The routes. Each is one method of `Lemmatizer`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from lemmaflow import __version__
from lemmaflow.errors import LemmaflowError
from lemmaflow.lemmatizer import Lemmatizer
from lemmaflow.service import guards, messages
from lemmaflow.service.batches import Batches

_FAILURES: dict[int | str, dict[str, Any]] = {
    400: {"model": messages.Failure, "description": "The body is not readable."},
    413: {"model": messages.Failure, "description": "The body is over the limit."},
    422: {"model": messages.Failure, "description": "The body has a wrong field, or asks for what the model lacks."},
}


def make_app(models: Mapping[str, Lemmatizer], max_body: int, other_names: Mapping[str, Lemmatizer]) -> FastAPI:
    """Builds the service of these models. A request may also call them by `other_names`, which are never shown."""
    app = FastAPI(
        title="lemmaflow",
        version=__version__,
        docs_url=None,  # these two pages would load their scripts from another host
        redoc_url=None,
        telemetry={"logs": False, "tracing": False, "metrics": False},  # the first two could hold a user's text
    )
    app.state.models = list(models)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=max_body)
    app.add_middleware(guards.Guard, max_body=max_body)
    app.add_exception_handler(413, lambda request, error: guards.too_long(max_body))
    app.add_exception_handler(LemmaflowError, lambda request, error: guards.failure(422, str(error)))
    app.add_exception_handler(RequestValidationError, guards.wrong_body)
    post, batches = partial(app.post, responses=_FAILURES), Batches()
    by_name = {**other_names, **models}

    def model_for(request: messages.ModelRequest) -> Lemmatizer:
        if request.model is None and len(models) == 1:
            return next(iter(models.values()))
        if request.model not in by_name:
            raise LemmaflowError(f'Give "model" as one of: {", ".join(models)}.')
        return by_name[request.model]

    @app.get("/health")
    async def health() -> messages.Health:
        """Answers as soon as the models are loaded, also while they work."""
        return messages.Health(status="ok", models=list(models))

    @post("/lemmatize")
    async def lemmatize(request: messages.LemmatizeRequest) -> messages.Lemmas:
        """Gives the lemmas of each text's words, and null for a text that is null."""
        model, options = model_for(request), request.model_dump(include={"keep", "lower", "stop_words"})
        work = partial(model.lemmatize_documents, **options)
        return messages.Lemmas(lemmas=await batches.run(("lemmatize", model, repr(options)), work, request.texts))

    @post("/analyze")
    async def analyze(request: messages.TextsRequest) -> messages.Analyses:
        """Gives each word's lemma, tags and confidence, with offsets that count Unicode code points."""
        model = model_for(request)
        documents = await batches.run(("analyze", model), model.analyze_documents, request.texts)
        return messages.Analyses(documents=documents)

    @post("/lemmatize-terms")
    async def lemmatize_terms(request: messages.TermsRequest) -> messages.TermLemmas:
        """Gives the lemma of each term or multiword expression."""
        model = model_for(request)
        lemmas = await batches.run(("terms", model), model.lemmatize_expressions, request.terms)
        return messages.TermLemmas(lemmas=lemmas)

    @post("/readings")
    async def readings(request: messages.WordsRequest) -> messages.Readings:
        """Gives all lemmas that each word can have, the likeliest first."""
        model = model_for(request)
        return messages.Readings(readings=await batches.run(("readings", model), model.readings, request.words))

    @post("/find-terms")
    async def find_terms(request: messages.FindRequest) -> messages.Matches:
        """Finds the terms in the texts, in any inflected form."""
        model = model_for(request)
        work = partial(model.find_terms, terms=request.terms, overlapping=request.overlapping)
        kind = ("find", model, tuple(request.terms), request.overlapping)
        return messages.Matches(matches=await batches.run(kind, work, request.texts, request.terms))

    return app
