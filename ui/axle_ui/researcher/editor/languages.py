"""The study's languages: the translators' sheet, and a trial of the model in each."""

from functools import partial

from PySide6.QtWidgets import QWidget

from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage
from axle_desktop.study.terms import Place
from axle_desktop.workflows import languages
from axle_ui import dialogs, tasks
from axle_ui.choices import Tick
from axle_ui.researcher.editor.parts import Editing, Part, action, panel
from axle_ui.widgets import button, label, row

LANGUAGES: Place = ("languages",)


def section(editing: Editing) -> list[QWidget]:
    if (study := editing.draft.review().study) is None:
        return [label("Mend the study’s errors first. They are listed under Try it.", "notice")]
    return [_Languages(editing, study)]


class _Languages(Part):
    def __init__(self, editing: Editing, study: Study) -> None:
        super().__init__(editing, LANGUAGES)
        self._study = study
        self.body.setSpacing(14)
        self.stop = action("+ Add a language…", "add language", self._add, "small", "Add a language")
        lead_in = (
            "Each participant chooses a language, and results pool across them. Send translators one "
            "sheet, and "
            "read it back here. A language is offered once nothing in it is missing or stale."
        )
        sheet = row(
            button("Write the translators’ sheet…", self._write),
            button("Read a sheet back…", self._read),
            self.stop,
        )
        self.add(
            panel("Languages", lead_in, sheet),
            *map(self._language, languages.standings(study)),
            self.problems,
        )

    def _language(self, own: languages.Standing) -> QWidget:
        index = [at for at, each in enumerate(self._study.languages) if each.id == own.code]
        part = Part(self.editing, *((*LANGUAGES, at) for at in index or [-1]), boxed=True)
        part.add(label(own.name, "heading"), label(own.words, "quiet"), part.problems)
        buttons = []
        if self._study.design.has(InterviewStage):
            meaning = (
                "Choose this where the model is weak. The narrative is then the person’s own unedited words."
            )
            scripted = Tick("Use scripted questions", own.scripted, meaning)
            scripted.clicked.connect(lambda on: self._take(languages.scripted_in(self._study, own.code, on)))
            part.add(scripted)
            buttons.append(button("Try the model in it…", partial(self._try, own)))
        if own.code != self._study.design.language:
            buttons.append(
                button("Remove it", lambda: self._take(languages.without(self._study, own.code)), "link")
            )
        part.add(row(*buttons))
        return part

    def _take(self, study: Study) -> None:
        self.draft.take_languages(study)
        self.editing.redraw.emit(None)

    def _add(self) -> None:
        if typed := dialogs.ask_text(
            self, "Add a language", "Such as Swahili, or sw.", "Its name or code", "Add it"
        ):
            self._take(languages.with_new_language(self._study, typed))

    def _write(self) -> None:
        if path := dialogs.save_file(self, "Save the translators’ sheet", "translations.xlsx"):
            told = partial(dialogs.tell, self, "The sheet is ready", f"Send {path} to your translators.")
            tasks.run(
                self,
                "Writing",
                lambda _: languages.write_sheet(self._study, path),
                lambda _: told(),
                cancellable=False,
            )

    def _read(self) -> None:
        if path := dialogs.open_file(self, "Choose the sheet", "Sheets (*.xlsx *.csv)"):
            tasks.run(
                self,
                "Reading",
                lambda _: languages.read_sheet(self._study, path),
                self._taken,
                cancellable=False,
            )

    def _taken(self, taken: languages.Taken) -> None:
        dialogs.tell(self, "The sheet is read", "\n".join(languages.told(taken)))
        self._take(taken.study)

    def _try(self, own: languages.Standing) -> None:
        text = "Make up one to four answers in that language, as people might type them, with | between them."
        if typed := dialogs.ask_text(self, f"Try the model: {own.name}", text, "Answers", "Try it"):
            answers = [each.strip() for each in typed.split("|") if each.strip()]
            work = partial(languages.try_model, self._study, own.code, answers)
            tasks.run(
                self, "Trying the model", work, lambda told: dialogs.tell(self, own.name, "\n\n".join(told))
            )
