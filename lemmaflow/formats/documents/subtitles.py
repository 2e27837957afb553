"""Subtitles in SubRip and WebVTT: the spoken text, without numbers, time codes and styles."""

import html
import re
from collections.abc import Iterator

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.documents.passages import PARAGRAPH_BREAK, Passage, whole_text
from lemmaflow.formats.input_file import InputFile

_TIME = r"(?:\d{1,2}:)?\d\d:\d\d[.,]\d{1,3}"
_STARTS_AS_SUBTITLES = re.compile(rf"WEBVTT\s|\d+\s*\n{_TIME} *--> *{_TIME}")
# Without its name, and notes are no cues. A line with only a space ends a cue only if the next one follows.
_WEBVTT_CUE = re.compile(r"^[^\n]*-->[^\n]*(?:\n(?![^\n]*-->| \n[^\n]*\n[^\n]*-->)[^\n]+)*", re.MULTILINE)
_TIME_WITHIN_CUE = re.compile(rf"<{_TIME}>")
_SPACES, _EMPTY_LINES = re.compile(r"[^\S\n]+"), re.compile(r"\n[ \n]*\n")
_LINE_BREAK = re.compile(r"\\N|(?i:<br ?/?>)")
_STYLE = re.compile(  # with the reading that a ruby shows
    r"(?i)</?(?:[bcisuv]|font|lang|ruby|span)(?:[. ][^<>]*)?>|<r[pt]>[^<]*|</r[pt]>|\{(?:\\|\w:|/?\w(?=\}))[^{}]*\}"
)
_SOUND = re.compile(r"\[[^\[\]]*\]")  # as in [music]
_BROKEN_TIMES = re.compile(r"\d:\d.{0,12}->.{0,6}\d:\d")
_NEW_SPEAKER = re.compile(r"\n(?=[-–—])")
_LONGEST_PAUSE_MS = 2000  # within a sentence
_MOST_ROLLED = 3  # lines
_LONGEST_ECHO_MS = 50  # between rolling captions, YouTube repeats a line in so short a cue


def recognises(file: InputFile) -> bool:
    return bool(_STARTS_AS_SUBTITLES.match("".join(file.text.head[:10])[:500].lstrip()))


def passages(file: InputFile) -> Iterator[Passage]:
    import pysubs2  # it would slow every start

    # The parser would take quadratic time over long runs of spaces, and over tags that never close.
    text = _SPACES.sub(" ", re.sub(r"\r+\n?", "\n", whole_text(file.text)))
    text, format = _TIME_WITHIN_CUE.sub("", text).lstrip(), "srt"
    if text.startswith("WEBVTT"):
        text, format = "\n\n0\n".join(_WEBVTT_CUE.findall(text)), "vtt"
    # The parser takes a cue's last number for that of the next cue, so each is given one to take.
    cues = pysubs2.SSAFile.from_string(_EMPTY_LINES.sub("\n\n", f"{text}\n\n0"), format, keep_html_tags=True)
    if text and not cues:
        raise LemmaflowError(f"{file.name} has no subtitles with time codes. If it is plain text, add --format text.")
    last_text, last_end, last_lines = "", 0, list[str]()
    for number, cue in enumerate(cues, 1):
        shown = _STYLE.sub("", _LINE_BREAK.sub("\n", cue.text))
        lines = [line.strip() for line in shown.split("\n") if line.strip()]
        # Rolling captions begin with the last lines of the cue before them.
        most = 0 if cue.start > last_end else min(len(lines) - (cue.duration > _LONGEST_ECHO_MS), _MOST_ROLLED)
        repeated = max((count for count in range(1, most + 1) if lines[:count] == last_lines[-count:]), default=0)
        spoken = html.unescape(_SOUND.sub("", "\n".join(lines[repeated:]))).strip()
        if broken := _BROKEN_TIMES.search(spoken):
            remedy = "Write it as in 00:01:02,500 --> 00:01:04,000."
            raise LemmaflowError(f"{file.name}: the time code after cue {number} is broken, at {broken[0]!r}. {remedy}")
        runs_on = cue.start - last_end < _LONGEST_PAUSE_MS and (spoken[:1].islower() or last_text.endswith(","))
        turns = (turn.replace("\n", " ") for turn in _NEW_SPEAKER.split(spoken))
        before = " " if not spoken or (runs_on and not file.options.lines) else PARAGRAPH_BREAK
        yield Passage(PARAGRAPH_BREAK.join(turns), f"cue {number}", before)
        last_text, last_end, last_lines = spoken or last_text, cue.end, lines
