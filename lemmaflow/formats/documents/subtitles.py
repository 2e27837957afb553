"""Subtitles in SubRip and WebVTT: the spoken text, without numbers, time codes and styles."""

import html
import re
from collections.abc import Iterator

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.documents.passages import PARAGRAPH_BREAK, Passage, whole_text
from lemmaflow.formats.input_file import InputFile

_TIME = r"(?:\d{1,2}:)?\d\d:\d\d[.,]\d{1,3}"
_STARTS_AS_SUBTITLES = re.compile(rf"WEBVTT\s|\d+\s*\n{_TIME} *--> *{_TIME}")
_WEBVTT_CUE = re.compile(r"^[^\n]*-->[^\n]*(?:\n[^\n]+)*", re.MULTILINE)  # without its name; notes are no cues
_TIME_WITHIN_CUE = re.compile(rf"<{_TIME}>")
_SPACES, _EMPTY_LINES = re.compile(r"[^\S\n]+"), re.compile(r"\n[ \n]*\n")
_LINE_BREAK = re.compile(r"\\N|(?i:<br ?/?>)")
_STYLE = re.compile(r"</?[a-zA-Z][^<>]*>|\{[^{}]*\}")
_BROKEN_TIMES = re.compile(r"\d:\d.{0,12}->.{0,6}\d:\d")
_NEW_SPEAKER = re.compile(r"\n(?=[-–—])")
_LONGEST_PAUSE_MS = 2000  # within a sentence


def recognises(file: InputFile) -> bool:
    return bool(_STARTS_AS_SUBTITLES.match("".join(file.text.head[:10])[:500].lstrip()))


def passages(file: InputFile) -> Iterator[Passage]:
    import pysubs2  # it would slow every start

    # The parser would take quadratic time over long runs of spaces, and over tags that never close.
    text = _SPACES.sub(" ", re.sub(r"\r+\n?", "\n", whole_text(file.text)))
    text, format = _EMPTY_LINES.sub("\n\n", text).lstrip(), "srt"
    if text.startswith("WEBVTT"):
        text, format = "\n\n".join(_WEBVTT_CUE.findall(_TIME_WITHIN_CUE.sub("", text))), "vtt"
    cues = pysubs2.SSAFile.from_string(text, format, keep_html_tags=True)
    if text and not cues:
        raise LemmaflowError(f"{file.name} has no subtitles with time codes. If it is plain text, add --format text.")
    last_text, last_end = "", 0
    for number, cue in enumerate(cues, 1):
        spoken = html.unescape(_STYLE.sub("", _LINE_BREAK.sub("\n", cue.text))).strip()
        if broken := _BROKEN_TIMES.search(spoken):
            remedy = "Write it as in 00:01:02,500 --> 00:01:04,000."
            raise LemmaflowError(f"{file.name}: the time code after cue {number} is broken, at {broken[0]!r}. {remedy}")
        runs_on = cue.start - last_end < _LONGEST_PAUSE_MS and (spoken[:1].islower() or last_text.endswith(","))
        turns = (turn.replace("\n", " ") for turn in _NEW_SPEAKER.split(spoken))
        before = " " if runs_on and not file.options.lines else PARAGRAPH_BREAK
        yield Passage(PARAGRAPH_BREAK.join(turns), f"cue {number}", before)
        last_text, last_end = spoken, cue.end
