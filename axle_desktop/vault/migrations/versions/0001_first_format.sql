CREATE TABLE settings (name TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE versions (hash TEXT NOT NULL PRIMARY KEY, document TEXT NOT NULL);
CREATE TABLE sessions (copy INTEGER NOT NULL PRIMARY KEY, session TEXT NOT NULL, counted BOOLEAN NOT NULL,
    local BOOLEAN NOT NULL, digest TEXT NOT NULL, version TEXT NOT NULL, site TEXT NOT NULL,
    scenario TEXT NOT NULL, status TEXT NOT NULL, began TEXT NOT NULL, flags TEXT NOT NULL,
    practice BOOLEAN NOT NULL);
CREATE TABLE events (copy INTEGER NOT NULL, position INTEGER NOT NULL, line TEXT NOT NULL, PRIMARY KEY (copy, position));
CREATE TABLE drafts (session TEXT NOT NULL, page TEXT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (session, page));
CREATE TABLE tombstones (session TEXT NOT NULL PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE allocations (cell TEXT NOT NULL PRIMARY KEY, remaining TEXT NOT NULL);
CREATE TABLE refusals (token TEXT NOT NULL PRIMARY KEY);
CREATE TABLE cards (session TEXT NOT NULL, item TEXT NOT NULL, post TEXT NOT NULL, site TEXT NOT NULL,
    practice BOOLEAN NOT NULL, harm INTEGER NOT NULL, from_update BOOLEAN NOT NULL, approved BOOLEAN,
    target TEXT, rationale TEXT NOT NULL, PRIMARY KEY (session, item));
CREATE TABLE ledgers (topic TEXT NOT NULL, author TEXT NOT NULL, session TEXT NOT NULL, rank INTEGER NOT NULL,
    lines TEXT NOT NULL, PRIMARY KEY (topic, author, session, rank));
CREATE TABLE laptops (public_key TEXT NOT NULL PRIMARY KEY, site TEXT NOT NULL, role TEXT NOT NULL,
    confirmed BOOLEAN NOT NULL, bundle_number INTEGER NOT NULL, bundle_file TEXT NOT NULL,
    written TEXT NOT NULL, sessions INTEGER NOT NULL, complete INTEGER NOT NULL);
CREATE TABLE arrivals (session TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (session, file));
CREATE TABLE deliveries (digest TEXT NOT NULL PRIMARY KEY, confirmed BOOLEAN NOT NULL)
