"""An open vault's pages. A researcher's are in a few places, in the order of the work; a host has one page,
from which each other is one press away. A page is imported and made when it is first chosen.
"""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from axle_desktop.language import marked, tr
from axle_desktop.study.schema import Study
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import standing, vaults
from axle_ui import icons, theme
from axle_ui.host.backups import BackupsPage
from axle_ui.host.history import HistoryPage
from axle_ui.host.home import HomePage
from axle_ui.languages import LanguagePicker
from axle_ui.layouts import clear, order_tabs
from axle_ui.merging import MergingPage
from axle_ui.page import Page
from axle_ui.tasks import Task
from axle_ui.widgets import Button, beside, button, label, row, size_buttons

_LEAD, _LAPTOP, _ANALYST, _CODER = Role
_RESEARCHERS, _HOSTS = (_LEAD, _ANALYST), (_LEAD, _LAPTOP)


class Entry(NamedTuple):
    page: str
    roles: Sequence[Role]
    icon: str = ""
    """For a host's button."""


PLACES: dict[tuple[str, str], dict[str, Entry]] = {
    ("Overview", "house"): {"Overview": Entry("researcher.overview:OverviewPage", _RESEARCHERS)},
    ("Design", "pencil-ruler"): {"Study": Entry("researcher.editor.page:StudyPage", [_LEAD])},
    ("Prepare", "usb"): {
        "Prepare a stick": Entry("researcher.stick:StickPage", [_LEAD]),
        marked("Models"): Entry("host.models:ModelsPage", _HOSTS, "cpu"),
        marked("Check this laptop"): Entry("host.readiness:ReadinessPage", _HOSTS, "circle-check"),
        marked("How to host sessions"): Entry("host.guide:GuidePage", _HOSTS, "circle-question-mark"),
    },
    ("Fieldwork", "map-pin"): {
        "Recruitment": Entry("researcher.recruitment:RecruitmentPage", _RESEARCHERS),
        "Sites": Entry("researcher.sites:SitesPage", _RESEARCHERS),
        "Cards": Entry("researcher.cards:CardsPage", [_LEAD]),
        marked("Sessions"): Entry("host.home:HomePage", _HOSTS),
        marked("Past sessions"): Entry("host.history:HistoryPage", _HOSTS, "list"),
        marked("Withdraw"): Entry("host.withdraw:WithdrawPage", [*Role], "eraser"),
    },
    ("Analyse", "chart-column"): {
        "Results": Entry("researcher.results.page:ResultsPage", _RESEARCHERS),
        "Exclusions": Entry("researcher.results.exclusions:ExclusionsPage", _RESEARCHERS),
        "Recordings": Entry("researcher.recordings:RecordingsPage", _RESEARCHERS),
        "Coding": Entry("researcher.coding.page:CodingPage", [*_RESEARCHERS, _CODER]),
    },
    ("Share", "share-2"): {
        "Export": Entry("researcher.results.export:ExportPage", _RESEARCHERS),
        "Release": Entry("researcher.release.page:ReleasePage", _RESEARCHERS),
        marked("Hand over"): Entry("host.handover:HandoverPage", [_LAPTOP, _ANALYST, _CODER], "usb"),
    },
    ("Safety", "shield"): {
        marked("Backups"): Entry("host.backups:BackupsPage", [*Role], "hard-drive"),
        marked("PIN and passphrase"): Entry("host.access:AccessPage", [*Role], "key-round"),
        "Recovery": Entry("researcher.recovery:RecoveryPage", _RESEARCHERS),
    },
}
_PAGES = {title: entry for own in PLACES.values() for title, entry in own.items()}
_HOME = "Sessions"


class Workspace(QWidget):
    session_requested = Signal(object)
    practice_requested = Signal(object)
    lock_requested = Signal()
    language_chosen = Signal()
    wiped = Signal()

    def __init__(self, vault: Vault) -> None:
        super().__init__()
        self.vault, self.about = vault, vaults.about(vault)
        self.pages: dict[str, Page] = {}
        self.titles = [title for title, entry in _PAGES.items() if self.about.role in entry.roles]
        self._hosting = self.about.role is _LAPTOP
        own = {place: [title for title in pages if title in self.titles] for place, pages in PLACES.items()}
        self._places = [titles for titles in own.values() if titles]
        self._last = [titles[0] for titles in self._places]
        """In each place, the page that was last shown."""
        self._title = ""
        self.sidebar = QListWidget()
        self.sidebar.setProperty("role", "sidebar")
        self.sidebar.setAccessibleName("Places")
        self.sidebar.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name, icon in (place for place, titles in own.items() if titles):
            self.sidebar.addItem(QListWidgetItem(icons.icon(icon), name))
        self.sidebar.currentRowChanged.connect(lambda place: self.go_to(self._last[place]))
        self._tabs, self._stack = row(), QStackedWidget()
        self._tabs.setContentsMargins(24, 8, 24, 0)
        self._home = button(tr("Home"), partial(self.go_to, _HOME), "link", "house")
        right = QVBoxLayout()
        loss = "The study has changes that aren’t saved, so kits, updates and sessions lack them."
        self._not_saved = beside(label(loss, "warning"), button("Go to Design", partial(self.go_to, "Study")))
        self._not_saved.setContentsMargins(24, 8, 24, 0)
        right.addWidget(self._not_saved)
        right.addWidget(self._tabs)
        right.addWidget(self._stack, 1)
        across = QHBoxLayout()
        across.addWidget(self.sidebar)
        across.addLayout(right, 1)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(self._bar())
        whole.addLayout(across, 1)
        self.sidebar.setHidden(self._hosting)
        self.setFocusProxy(self._stack if self._hosting else self.sidebar)
        self._fit()
        self.go_to(_HOME if self._hosting else "Coding" if self.about.role is _CODER else self.titles[0])
        if "Results" in self.titles:  # The statistics take seconds to import, which would hold the window.
            Task(self, lambda _: import_module("axle_desktop.workflows.analyse"), lambda _: None)

    def _bar(self) -> QWidget:
        bar, picker = QFrame(), LanguagePicker()
        picker.chosen.connect(self.language_chosen)
        bar.setProperty("role", "bar")
        name = label(f"{self.about.study.design.name} · {self.about.site}", "strong")
        name.setMargin(8)
        across = QHBoxLayout(bar)
        across.setContentsMargins(16, 4, 16, 4)
        across.addWidget(self._home)
        across.addWidget(name, 1)
        lock = button(tr("Lock"), self.lock_requested.emit, "link", "lock")
        for widget in (picker, *size_buttons(self, tr("Smaller text"), tr("Larger text")), lock):
            across.addWidget(widget)
        return bar

    def go_to(self, title: str) -> Page:
        """`title` is the page's in English."""
        place = next(number for number, titles in enumerate(self._places) if title in titles)
        if title not in self.pages:
            self.pages[title] = self._made(title)
        if self._title not in self._places[place]:
            self._offer_tabs([] if self._hosting else self._places[place])
        self._title = self._last[place] = title
        with QSignalBlocker(self.sidebar):
            self.sidebar.setCurrentRow(place)
        for tab in self._tabs.findChildren(Button):
            tab.setChecked(tab.objectName() == title)
        self._home.setVisible(self._hosting and title != _HOME)
        self._not_saved.setVisible(title != "Study" and "Study" in self.pages and self.pages["Study"].unsaved)
        self._stack.setCurrentWidget(self.pages[title])
        self.pages[title].refresh()
        return self.pages[title]

    def _offer_tabs(self, titles: list[str]) -> None:
        layout = self._tabs.layout()
        assert layout is not None
        clear(layout)
        for title in titles:
            layout.addWidget(tab := button(tr(title), partial(self.go_to, title)))
            tab.setProperty("role", "tab")
            tab.setObjectName(title)
            tab.setCheckable(True)
        self._tabs.setVisible(len(titles) > 1)

    def _made(self, title: str) -> Page:
        page: Page = resolve_name(f"axle_ui.{_PAGES[title].page}")(self.vault)
        page.practice_requested.connect(self._practise)
        page.page_requested.connect(self.go_to)
        if _PAGES[title].page.startswith("researcher"):  # These are in English, whatever the host's language.
            page.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        if isinstance(page, HomePage):
            page.session_requested.connect(self.session_requested)
            page.offer(
                {each: _PAGES[each].icon for each in self.titles if _PAGES[each].icon and self._hosting}
            )
        elif isinstance(page, BackupsPage):
            page.wiped.connect(self.wiped)
        elif isinstance(page, HistoryPage):
            page.session_requested.connect(self.session_requested)
        self._stack.addWidget(page)
        return page

    def _practise(self, study: Study) -> None:
        standing.note_practice(self.vault)
        self.practice_requested.emit(study)

    def refresh(self) -> None:
        self.go_to(self._title)

    def take(self, paths: Sequence[Path]) -> None:
        page = self.go_to("Sites" if "Sites" in self.titles else "Hand over")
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

    def _fit(self) -> None:
        self.sidebar.setFixedWidth(theme.px(140) + 16)
        self.sidebar.setIconSize(icons.size())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._fit()
