"""An open vault's pages, behind a sidebar. Each is imported and made when it is first chosen."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QListWidget, QStackedWidget, QVBoxLayout, QWidget

from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import vaults
from axle_ui import theme
from axle_ui.host.backups import BackupsPage
from axle_ui.host.home import HomePage
from axle_ui.layouts import order_tabs
from axle_ui.merging import MergingPage
from axle_ui.page import Page
from axle_ui.tasks import Task
from axle_ui.widgets import button, label, row, size_buttons

_LEAD, _LAPTOP, _ANALYST, _CODER = Role
PAGES: dict[str, tuple[str, Sequence[Role]]] = {
    "Sessions": ("host.home:HomePage", [_LEAD, _LAPTOP]),
    "Study": ("researcher.editor.page:StudyPage", [_LEAD]),
    "Prepare a stick": ("researcher.stick:StickPage", [_LEAD]),
    "Sites": ("researcher.sites:SitesPage", [_LEAD, _ANALYST]),
    "Cards": ("researcher.cards:CardsPage", [_LEAD]),
    "Results": ("researcher.results.page:ResultsPage", [_LEAD, _ANALYST]),
    "Exclusions": ("researcher.results.exclusions:ExclusionsPage", [_LEAD, _ANALYST]),
    "Coding": ("researcher.coding.page:CodingPage", [_LEAD, _ANALYST, _CODER]),
    "Export": ("researcher.results.export:ExportPage", [_LEAD, _ANALYST]),
    "Release": ("researcher.release.page:ReleasePage", [_LEAD, _ANALYST]),
    "Hand over": ("host.handover:HandoverPage", [_LAPTOP, _ANALYST, _CODER]),
    "Withdraw": ("host.withdraw:WithdrawPage", [*Role]),
    "Readiness": ("host.readiness:ReadinessPage", [_LEAD, _LAPTOP]),
    "Models": ("host.models:ModelsPage", [_LEAD, _LAPTOP]),
    "Backups": ("host.backups:BackupsPage", [*Role]),
    "PIN and passphrase": ("host.access:AccessPage", [*Role]),
    "Recovery": ("researcher.recovery:RecoveryPage", [_LEAD, _ANALYST]),
}


class Workspace(QWidget):
    session_requested = Signal(object)
    practice_requested = Signal(object)
    lock_requested = Signal()
    wiped = Signal()

    def __init__(self, vault: Vault) -> None:
        super().__init__()
        self.vault = vault
        self.pages: dict[str, Page] = {}
        self.about = held = vaults.about(vault)
        self._titles = [title for title, (_, roles) in PAGES.items() if held.role in roles]
        self.sidebar = QListWidget()
        self.sidebar.setProperty("role", "sidebar")
        self.sidebar.setAccessibleName("Pages")
        self.sidebar.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sidebar.addItems(self._titles)
        self.sidebar.currentTextChanged.connect(self._show)
        sizes = size_buttons(self, "Smaller text", "Larger text")
        self._side = QFrame()
        self._side.setProperty("role", "bar")
        self._side.setFixedWidth(theme.px(180))
        column = QVBoxLayout(self._side)
        site = label(held.site, "strong")
        site.setContentsMargins(12, 6, 12, 0)
        for widget in (site, self.sidebar, row(button("Lock", self.lock_requested.emit, "link"), *sizes)):
            column.addWidget(widget)
        self._stack = QStackedWidget()
        across = QHBoxLayout(self)
        across.setContentsMargins(0, 0, 0, 0)
        across.setSpacing(0)
        across.addWidget(self._side)
        across.addWidget(self._stack, 1)
        self.setFocusProxy(self.sidebar)
        self.go_to(self._titles[0])
        if "Results" in self._titles:  # The statistics take seconds to import, which would hold the window.
            Task(self, lambda _: import_module("axle_desktop.workflows.analyse"), lambda _: None)

    def go_to(self, title: str) -> Page:
        self.sidebar.setCurrentRow(self._titles.index(title))
        return self.pages[title]

    def _show(self, title: str) -> None:
        if title not in self.pages:
            self.pages[title] = page = resolve_name(f"axle_ui.{PAGES[title][0]}")(self.vault)
            page.practice_requested.connect(self.practice_requested)
            if isinstance(page, HomePage):
                page.session_requested.connect(self.session_requested)
            elif isinstance(page, BackupsPage):
                page.wiped.connect(self.wiped)
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(self.pages[title])
        self.pages[title].refresh()

    def refresh(self) -> None:
        self._show(self.sidebar.currentItem().text())

    def take(self, paths: Sequence[Path]) -> None:
        page = self.go_to("Sites" if "Sites" in self._titles else "Hand over")
        assert isinstance(page, MergingPage)
        page.take(paths)

    @property
    def unsaved(self) -> bool:
        return any(page.unsaved for page in self.pages.values())

    def may_close(self) -> bool:
        return all(page.may_close() for page in self.pages.values())

    def focusNextPrevChild(self, next: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(next)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._side.setFixedWidth(theme.px(180))
