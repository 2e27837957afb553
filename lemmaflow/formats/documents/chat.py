"""WhatsApp's chat exports: the messages, without dates, senders and the app's own notices."""

import re
from collections.abc import Iterator

from lemmaflow.formats.documents.passages import Passage, whole_text
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.sniffing import most

_TIME = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?,? (?:\w{1,3} )?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
# As Android and as iOS write it. A notice has no sender.
_HEADER = re.compile(rf"^\u200e?(?:{_TIME} [-–]|\[{_TIME}\]) ([^:\r\n]{{1,60}}:(?!\S))?", re.MULTILINE)
# What stands for a picture or a call, or marks an edit: <Media omitted>. iOS begins it with a left-to-right mark.
_NOTICE = re.compile(r"\u200e.*|\A\s*<[^<>]*>\s*\Z|<This message was edited>")


def recognises(file: InputFile) -> bool:
    start = "".join(file.text.head[:100])
    return bool(_HEADER.match(start)) and most(_HEADER.findall(start), 0.5)


def passages(file: InputFile) -> Iterator[Passage]:
    before, *parts = _HEADER.split(whole_text(file.text))
    messages = (_NOTICE.sub("", text) for sender, text in zip(parts[::2], parts[1::2], strict=True) if sender)
    yield Passage(before, "message 0")  # only --format chat lets a file begin otherwise
    yield from (Passage(text.strip(), f"message {number}") for number, text in enumerate(messages, 1))
