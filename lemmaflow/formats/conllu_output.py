from lemmaflow.formats.conll.output import format_sentence

__all__ = ["format_sentence"]
