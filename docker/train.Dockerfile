# The training image. From the repository's root:
#   CPU:   docker build -f docker/train.Dockerfile -t lemmaflow .
#   CUDA:  docker build -f docker/train.Dockerfile -t lemmaflow --build-arg TORCH_INDEX=https://pypi.org/simple .
# PyPI's torch for Linux brings its CUDA libraries along; the host gives the driver (docker run --gpus all).
FROM python:3.11-slim

ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV TORCH_DISABLE_NATIVE_JIT=1 PIP_NO_CACHE_DIR=1 LEMMAFLOW_CACHE=/project/.cache

WORKDIR /src
RUN pip install --index-url "$TORCH_INDEX" torch==2.13.0
COPY pyproject.toml constraints.txt README.md ./
COPY conf conf
COPY lemmaflow lemmaflow
RUN pip install -c constraints.txt .

WORKDIR /project
ENTRYPOINT ["lemmaflow"]
CMD ["--help"]
