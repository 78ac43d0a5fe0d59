"""What a host reads on paper: the note on the stick, and one page on hosting."""

from html import escape

from axle_desktop import language
from axle_desktop.language import marked, tr_in

MODEL_TRANSLATED = marked("A model translated these pages. If something is unclear, tell the researcher.")
_SETTING_UP = (
    marked(
        "Copy the app for your system (axle-…-windows, -macos or -linux) from the stick to the laptop. "
        "Unpack it there, and not on the stick."
    ),
    marked(
        "Leave the stick plugged in, and start the app: axle-window.exe on Windows, axle.app on macOS, "
        "axle on Linux."
    ),
    marked(
        "Choose your language. Press “Set up this laptop”, or drag the .axlekit file from the stick onto "
        "the window."
    ),
    marked("Name your site. Write the passphrase down, and keep the note away from the laptop."),
    marked("Press “Check this laptop”, and then “Check now”. Anything that fails says what to do."),
)
SECTIONS = {
    marked("Once: set up the laptop"): _SETTING_UP,
    marked("Each session"): (
        marked(
            "Unlock with the passphrase. Set a short PIN under “PIN and passphrase”, so that nobody sees "
            "you type the passphrase."
        ),
        marked("Press “Start a session”, and hand the laptop over, with paper for their receipt code."),
        marked("When they hand it back, press “Host” and type your PIN."),
        marked("Under “Past sessions”, mark them as paid, tick whether you helped, and add any note."),
    ),
    marked("Each day"): (
        marked(
            "Plug in a stick, press “Hand over”, and copy the sessions to it. Wait until it says that the "
            "file was read back."
        ),
        marked("If the researcher sends an update, drag it onto the window."),
    ),
    marked("If something happens"): (
        marked(
            "The laptop went off: start axle, unlock, and press “Resume”. Their answers and their typing "
            "are there."
        ),
        marked("Someone left and won’t come back: press “End it”. What they sent is kept."),
        marked(
            "Someone wants their answers erased: press “Withdraw” and type their receipt code. Then hand "
            "over again, even if it says “not found here”."
        ),
        marked(
            "You forgot the passphrase: press “I’ve forgotten it”, and send the small file to the researcher."
        ),
        marked("It says that there is no room: hand over first. Then delete other files, and try again."),
        marked(
            "It says that something is damaged: plug in the second drive, if there is one, and press "
            "“Restore from backups”."
        ),
        marked(
            "Anything else: press “Save a file for help”, and send that file to the researcher. It holds "
            "no answers."
        ),
        marked(
            "The study is over: take in the researcher’s last update, and then erase everything under "
            "“Backups”."
        ),
    ),
}
TITLE = marked("How to host sessions")


def stick_note() -> str:
    """How to set a laptop up, in each of the app's languages."""
    notes = []
    for code in language.offered():
        steps = (f"{number}. {tr_in(code, step)}" for number, step in enumerate(_SETTING_UP, 1))
        closing = tr_in(code, marked("No network is needed. Nothing on this stick holds anyone’s answers."))
        notes.append("\n".join([f"===== {language.name(code)} =====", *steps, closing]))
    return "\n\n".join(notes) + "\n"


def page(code: str) -> str:
    """As HTML, for printing."""
    parts = [f"<h1>{escape(tr_in(code, TITLE))}</h1>"]
    for heading, steps in SECTIONS.items():
        listed = "".join(f"<li>{escape(tr_in(code, step))}</li>" for step in steps)
        parts.append(f"<h2>{escape(tr_in(code, heading))}</h2><ol>{listed}</ol>")
    parts += [f"<p>{escape(tr_in(code, MODEL_TRANSLATED))}</p>"] * (code != language.ENGLISH)
    direction = "rtl" if language.right_to_left(code) else "ltr"
    style = "body { font: 11pt/1.35 sans-serif; max-width: 46em; margin: auto }"
    head = f'<meta charset="utf-8"><style>{style}</style>'
    return f'<!doctype html><html lang="{escape(code)}" dir="{direction}">{head}{"".join(parts)}</html>\n'
