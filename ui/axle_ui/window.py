"""The one window. It shows a start page, an open vault's pages, or a session.

Whatever the first page doesn't need is imported when it is asked for, so that the window opens at once.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from axle_desktop.errors import BadInput
from axle_desktop.language import tr
from axle_ui import dialogs, preferences, tasks, theme
from axle_ui.idle import IdleWatch
from axle_ui.start.base import StartPage
from axle_ui.start.welcome import WelcomePage
from axle_ui.widgets import button

if TYPE_CHECKING:
    from axle_desktop.session.engine import Engine
    from axle_desktop.study.schema import Study
    from axle_desktop.vault.vault import Vault
    from axle_desktop.workflows.hosting import Station
    from axle_ui.page import Page
    from axle_ui.participant.screen import SessionScreen
    from axle_ui.workspace import Workspace


class Window(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.session: SessionScreen | None = None
        self._station: Station | None = None
        self._to_merge: Sequence[Path] = ()
        self._idle = IdleWatch(self)
        self._idle.idle.connect(self._lock_unattended)
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1_280, 860)))
        self.welcome()

    def _present(self, widget: QWidget, title: str = "axle") -> None:
        """Whatever was showing is destroyed, except the open vault's pages."""
        old = self.currentWidget()
        if self.indexOf(widget) < 0:
            self.addWidget(widget)
        self.setCurrentWidget(widget)
        self.setWindowTitle(title)
        if old and old not in (widget, self.workspace):
            self._discard(old)
        widget.setFocus()
        self._idle.reset()

    def _discard(self, widget: QWidget) -> None:
        self.removeWidget(widget)
        widget.deleteLater()

    def _start_page(self, make: Callable[[], StartPage]) -> None:
        page = make()
        page.language.chosen.connect(lambda: self._start_page(make))
        page.opened.connect(self.enter)
        page.cancelled.connect(self.welcome)
        self._present(page)

    def _without_vault(self, page: "Page") -> None:
        page.body.insertWidget(0, button(tr("Back to the start"), self.welcome, "link", "house"))
        self._present(page)
        page.refresh()

    def welcome(self) -> None:
        if self._close_vault():
            self._start_page(self._welcome_page)

    def _welcome_page(self) -> WelcomePage:
        page = WelcomePage()
        page.file_chosen.connect(lambda path: self.open_files([path]))
        page.practice_requested.connect(self.practise)
        page.new_study_requested.connect(self._new_study)
        page.models_requested.connect(self._models)
        page.recovery_requested.connect(self._recovery)
        return page

    def _new_study(self) -> None:
        from axle_ui.start.new_study import NewStudyPage

        self._start_page(NewStudyPage)

    def _models(self) -> None:
        from axle_ui.host.models import ModelsPage

        self._without_vault(ModelsPage(None))

    def _recovery(self) -> None:
        from axle_ui.researcher.recovery import RecoveryPage

        self._without_vault(RecoveryPage(None))

    def open_files(self, paths: Sequence[Path]) -> None:
        """From the command line, a double click or a drop."""
        from axle_desktop.workflows.opening import Opening, opening_for
        from axle_desktop.workflows.vaults import free_path
        from axle_ui.start.new_laptop import NewLaptopPage
        from axle_ui.start.unlock import UnlockPage

        first, opening = paths[0], opening_for(paths[0])
        if self.session:
            return
        if self.workspace and self.currentWidget() is self.workspace:
            self.workspace.take(paths)
        elif self.workspace:
            self._to_merge = paths
        elif opening is Opening.SET_UP:
            self._start_page(lambda: NewLaptopPage(first))
        elif opening is Opening.RESTORE:
            self._start_page(lambda: UnlockPage(free_path("restored"), drive=first.parent))
        elif opening is Opening.UNLOCK:
            self._start_page(lambda: UnlockPage(first))
        elif vaults := preferences.known_vaults():
            self._to_merge = paths
            self._start_page(lambda: UnlockPage(vaults[0]))
        else:
            raise BadInput(
                tr("{name} goes into a study. Unlock one first, or set this laptop up.", name=first.name)
            )

    def enter(self, vault: "Vault") -> None:
        from axle_desktop.workflows import vaults
        from axle_ui.workspace import Workspace

        about = vaults.about(vault)
        if self.workspace is None:
            preferences.remember(about.path)
            self.workspace = Workspace(vault)
            self.workspace.session_requested.connect(self._host)
            self.workspace.practice_requested.connect(self.practise)
            self.workspace.lock_requested.connect(self.lock)
            self.workspace.wiped.connect(self.welcome)
            self.workspace.language_chosen.connect(self._redraw)
        self._present(self.workspace, f"{about.study.design.name} — axle")
        if notices := vaults.take_notices(vault):
            dialogs.tell(self, tr("About this study’s data"), "\n\n".join(notices))
        waiting, self._to_merge = self._to_merge, ()
        if waiting:
            self.workspace.take(waiting)

    def _redraw(self) -> None:
        """Make the open vault's pages anew, in the host's language."""
        if (old := self.workspace) and old.may_close():
            self.workspace = None
            self.enter(old.vault)

    def _close_vault(self) -> bool:
        if self.workspace:
            from axle_desktop.workflows import vaults

            if not self.workspace.may_close():
                return False
            workspace, self.workspace = self.workspace, None
            self._discard(workspace)
            vaults.close(workspace.vault)
        if self._station:
            self._station.close()
        return True

    def lock(self, *, idle: bool = False) -> None:
        """Close the file. It stays open, behind the passphrase, for unsaved work or for a host's PIN."""
        from axle_desktop.workflows import vaults
        from axle_ui.start.unlock import UnlockPage

        if self.workspace:
            vault, path = self.workspace.vault, self.workspace.about.path
            if self.workspace.unsaved or (idle and vaults.has_pin(vault)) or self._close_vault():
                self._start_page(lambda: UnlockPage(path, still_open=vault if self.workspace else None))

    def _lock_unattended(self) -> None:
        if self.workspace is None or self.currentWidget() is not self.workspace or tasks.Task.running:
            return
        if isinstance(dialog := QApplication.activeModalWidget(), QtWidgets.QDialog):
            dialog.reject()  # The next check locks, once whatever opened the dialog has returned.
        else:
            self.lock(idle=True)

    def _the_station(self) -> "Station":
        from axle_desktop.workflows.hosting import Station

        self._station = self._station or Station()
        return self._station

    def _host(self, make: "Callable[[Station], Engine]") -> None:
        self._run_session(make(self._the_station()), ExitStack(), guarded=True)

    def practise(self, study: "Study | None" = None) -> None:
        from axle_desktop.workflows import hosting

        station = self._the_station()
        tasks.run(
            self,
            tr("Getting ready"),
            lambda _: hosting.try_out(station, study),
            lambda made: self._run_session(*made, guarded=False),
            cancellable=False,
        )

    def _run_session(self, engine: "Engine", cleanup: ExitStack, *, guarded: bool) -> None:
        from axle_ui.participant.screen import SessionScreen

        state, scale = self.windowState(), theme.scale()

        def left(warnings: list[str]) -> None:
            self.session = None
            cleanup.close()
            self.setWindowState(state)
            theme.resize_text(theme.SCALES.index(scale) - theme.SCALES.index(theme.scale()))
            if self.workspace:
                self.enter(self.workspace.vault)
                self.workspace.refresh()
            else:
                self.welcome()
            if warnings and guarded:
                dialogs.tell(self, tr("The session is saved, but there’s a problem"), "\n\n".join(warnings))

        self.session = SessionScreen(engine, guarded=guarded)
        self.session.left.connect(left)
        self._present(self.session, engine.study.text.common.window_title)
        self.setWindowState(state | QtCore.Qt.WindowState.WindowFullScreen)

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._idle)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(not self.session and any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths and not self.findChild(tasks.Cover):
            self.open_files(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session:
            self.session.ask_to_leave()
        busy = self.session or self.findChild(tasks.Cover)
        event.setAccepted(not busy and self._close_vault())
        if event.isAccepted():
            preferences.save_text_scale()
