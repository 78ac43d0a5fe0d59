"""The section on typed and spoken answers."""

from collections.abc import Iterator

from axle_desktop.analysis.run import Analysis
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Paragraph, Table
from axle_desktop.text import counted


def blocks(analysis: Analysis) -> Iterator[Block]:
    tables = analysis.tables
    if tables.spoken.empty:
        return
    spoken, sessions = tables.spoken, tables.sessions
    models = sorted(spoken.speech_model.dropna().unique())
    recorded = spoken[spoken.speech_model.isna()]
    told = [f"{counted(spoken.session.nunique(), 'participant')} spoke {counted(len(spoken), 'answer')}."]
    if models:
        told.append(f"Speech was written down offline by {f.listed(models)}, and confirmed by the speaker.")
    if len(recorded):
        told.append(
            f"Answers that were only recorded: {len(recorded)}, of which {recorded.transcript.count()} have "
            "a researcher's transcript. Their words are in the export, and not in this report's counts."
        )
    if witnessed := sessions.consent_witnessed.sum():
        told.append(f"{counted(witnessed, 'participant')} gave consent aloud, before a witness.")
    yield Paragraph(" ".join(told))
    if (frame := analysis.found.frames["modes"]).empty:
        return
    columns: f.Columns = {
        "part": ("Where", str.capitalize),
        "mode": ("Mode", str),
        "participants": ("People", f.whole),
        "answers": ("Answers", f.whole),
        "words": ("Words", f.brief),
        "seconds": ("Seconds", f.tenths),
        "fast": ("Very fast", f.percent),
        **{name: (each.title, f.number) for each in tables.ratings if (name := f"mean_{each.name}") in frame},
    }
    yield Table(
        "modes",
        "By how the answer was given: median words and seconds, and mean ratings.",
        f.shown(frame, columns),
        frame,
        note=(
            "People chose how to answer, so a difference isn't the mode's effect. “Both” includes speech "
            "that the person corrected. Times leave out the wait for the speech model."
        ),
        labels=2,
    )
