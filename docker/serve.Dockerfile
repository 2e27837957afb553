# The slim image, which runs models and cannot train. From the repository's root:
#   docker build -f docker/serve.Dockerfile -t lemmaflow-slim .
FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 LEMMAFLOW_CACHE=/project/.cache

WORKDIR /src
COPY requirements-runtime.txt constraints.txt ./
RUN pip install -c constraints.txt -r requirements-runtime.txt
COPY pyproject.toml README.md ./
COPY conf conf
COPY lemmaflow lemmaflow
RUN pip install --no-deps .

WORKDIR /project
ENTRYPOINT ["lemmaflow"]
CMD ["--help"]
