"""The vault's tables, the same for every role. A change here needs a revision in `migrations/versions`."""

from sqlalchemy import Boolean, Column, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()


def _key(name: str) -> Column[str]:
    return Column(name, Text, primary_key=True)


def _text(name: str, *, index: bool = False) -> Column[str]:
    return Column(name, Text, nullable=False, index=index)


def _count(name: str) -> Column[int]:
    return Column(name, Integer, nullable=False)


def _flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False)


settings = Table("settings", metadata, _key("name"), _text("value"))
versions = Table("versions", metadata, _key("hash"), _text("document"))
media = Table("media", metadata, _key("hash"), Column("content", LargeBinary, nullable=False))

# One row per copy of a session. All but `local` is derived from its events, so that lists stay quick.
sessions = Table(
    "sessions",
    metadata,
    Column("copy", Integer, primary_key=True),
    _text("session", index=True),
    _flag("counted"),
    _flag("local"),
    _text("digest"),
    _text("version"),
    _text("site"),
    _text("scenario"),
    _text("status"),
    _text("began"),
    _text("flags"),
    _flag("practice"),
)
events = Table(
    "events",
    metadata,
    Column("copy", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    _text("line"),
)
sealed = Table(
    "sealed",
    metadata,
    _key("session"),
    _key("mark"),
    _text("cover"),
    Column("content", LargeBinary, nullable=False),
    Column("drafts", LargeBinary, nullable=False),
)
superseded = Table("superseded", metadata, _key("session"), _key("mark"))
unreadable = Table("unreadable", metadata, _key("session"), _key("digest"), _text("lines"))
drafts = Table("drafts", metadata, _key("session"), _key("page"), _text("content"))
tombstones = Table("tombstones", metadata, _key("session"), _text("content"))
allocations = Table("allocations", metadata, _key("cell"), _text("remaining"))
coverage = Table("coverage", metadata, _key("item"), _count("turn"), _count("every"))
refusals = Table("refusals", metadata, _key("token"))

cards = Table(
    "cards",
    metadata,
    _key("session"),
    _key("item"),
    _text("post", index=True),
    _text("site"),
    _flag("practice"),
    _text("label"),
    _flag("from_update"),
    Column("approved", Boolean),
    _text("reason"),
)
ledgers = Table(
    "ledgers",
    metadata,
    _key("topic"),
    _key("author"),
    Column("session", Text, primary_key=True, index=True),
    Column("rank", Integer, primary_key=True),
    _text("lines"),
)
readings = Table("readings", metadata, _key("session"), _text("edition"), _text("content"))

laptops = Table(
    "laptops",
    metadata,
    _key("public_key"),
    _text("site"),
    _text("role"),
    _flag("confirmed"),
    _count("bundle_number"),
    _text("bundle_file"),
    _text("written"),
    _count("sessions"),
    _count("complete"),
    _count("format"),
    _text("signer"),
    _flag("retired"),
    _text("app_version"),
    _text("version"),
)
arrivals = Table("arrivals", metadata, _key("session"), _key("file"))
deliveries = Table("deliveries", metadata, _key("digest"), _flag("confirmed"))
covered = Table("covered", metadata, _key("stamp"), _count("withdrawals"), _count("sealings"))
