from lemmaflow.formats.wordlists.dela import entries

__all__ = ["entries"]
