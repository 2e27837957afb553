"""lemmaflow inside other libraries."""
