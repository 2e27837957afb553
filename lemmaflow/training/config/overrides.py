"""Between what users type and Hydra: quoting their paths, and explaining its errors."""

import difflib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from lemmaflow.errors import LemmaflowError
from lemmaflow.training.config.composition import CONFIG_FOLDER

_TEXT_KEYS = re.compile(
    r"\+{0,2}(ckpt|init|resume|output_dir|embeddings\.vectors\.path|model\.word_encoder\.name|data\.(train|dev|test"
    r"|words|root|tagger|dictionary|headwords|raw_text|sheet|form_column|lemma_column|word_tags_column))"
)


def quote_paths(arguments: list[str]) -> list[str]:
    """Quotes any ordinary path among the arguments. Hydra's grammar stumbles over `=`, accents and brackets."""
    sweeping = "-m" in arguments or "--multirun" in arguments
    return [_with_quoted_paths(argument, sweeping) for argument in arguments]


def _quoted(text: str) -> str:
    return QuotedString(re.sub(r"(\\*)\$\{", r"\1\1\\${", text), Quote.single).with_quotes()


def _with_quoted_paths(argument: str, sweeping: bool) -> str:
    key, _, value = argument.partition("=")
    is_flag = key == "resume" and value.lower() in ("true", "false")
    if not _TEXT_KEYS.fullmatch(key) or value in ("", "null") or is_flag:
        return argument
    if not os.path.exists(os.path.expanduser(value)):
        if value[0] == value[-1] in "'\"" or (value.startswith("${") or "${" in value and key == "output_dir"):
            return argument
        if value[0] + value[-1] == "[]":
            items = ",".join(_quoted(item.strip()) for item in value[1:-1].split(","))
            return argument if "'" in value or '"' in value else f"{key}=[{items}]"
        if sweeping and key != "output_dir":
            return f"{key}={','.join(map(_quoted, value.split(',')))}"
    return f"{key}={_quoted(os.path.expanduser(value))}"


def _explain(error: Exception, name: str) -> str:
    # Hydra's own advice on an unknown key is to add it with `+`, which would hide the misspelling.
    message = str(error).split("Config search path")[0].split("    full_key")[0].strip()
    if unknown := re.match(r"Could not override '([^']+)'", message):
        configs = "\n".join(path.read_text("utf-8") for path in CONFIG_FOLDER.rglob("*.yaml"))
        known = re.findall(r"(?m)^\s*([a-z_]+):", configs)
        close = difflib.get_close_matches(re.split(r"[./]", unknown[1])[-1], set(known), 1)
        hint = f" Did you mean {close[0]!r}?" if close and not unknown[1].endswith(close[0]) else ""
        return f"Unknown config key {unknown[1]!r}.{hint} `lemmaflow {name} --cfg job` lists the keys."
    # A key that another one refers to is named in the first line, and any other after it.
    if missing := re.search(r"(?s)Missing mandatory value(?:: (?=\w+\.)|.*full_key: )(\S+)", str(error)):
        return f"{missing[1]} is not set. Add {missing[1]}=... to the command."
    return " ".join(message.replace("\n\t", ", ").replace(":,", ":").split())


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        raise LemmaflowError(_explain(error, name)) from None
