# The slim image, which runs and serves models and cannot train. From the repository's root:
#   docker build -f docker/serve.Dockerfile -t lemmaflow-slim .
#   docker run --rm -p 127.0.0.1:8000:8000 -v "$PWD/runs/a:/project:ro" lemmaflow-slim
FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 LEMMAFLOW_CACHE=/project/.cache

WORKDIR /src
COPY requirements-runtime.txt constraints.txt ./
RUN pip install -c constraints.txt -r requirements-runtime.txt fastapi uvicorn
COPY pyproject.toml README.md ./
COPY conf conf
COPY lemmaflow lemmaflow
RUN pip install --no-deps . && useradd --uid 1000 lemmaflow && install -d -o lemmaflow /project

USER 1000
WORKDIR /project
EXPOSE 8000
ENTRYPOINT ["lemmaflow"]
# Within the container it listens on every address; docker's -p decides who can reach it.
CMD ["serve", "model.lemmaflow", "--host", "0.0.0.0"]
