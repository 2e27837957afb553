"""How people write a language, beyond what its treebanks show. The catalogue has this data, and a model stores it."""

from dataclasses import dataclass, field


@dataclass
class Writing:
    """All patterns are those of the `regex` package. A rewriting is a pattern and its replacement."""

    # For forms that the model does not know.
    decorations: list[list[str]] = field(default_factory=list)  # rewritings that always apply, as to stress marks
    variants: list[list[str]] = field(default_factory=list)  # rewritings that apply if they give a known word
    compounds: bool = False  # new compounds are written as one word

    # For raw text.
    whole_token: str = ""  # a pattern for what is always one token
    inner_stop: str = ""  # a pattern that matches right after a full stop that ends no sentence, as an ordinal's

    # For pronouns that are joined to a verb.
    pronouns: list[str] = field(default_factory=list)
    joined: list[list[str]] = field(default_factory=list)  # rewritings of a token into the verb and its pronouns
    infinitive: str = ""  # a pattern for the headwords that are verbs
    verb_probes: list[str] = field(default_factory=list)  # endings that give a form which only a verb can have
