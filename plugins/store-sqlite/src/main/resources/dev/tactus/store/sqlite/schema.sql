-- The last revision given to any key. One count for all outlives each key's deletion.
CREATE TABLE revisions (last INTEGER NOT NULL) STRICT;
INSERT INTO revisions VALUES (0);

-- Times are milliseconds since 1970; the greatest integer is never.
CREATE TABLE entries (
  namespace TEXT NOT NULL,
  scope TEXT NOT NULL,
  name TEXT NOT NULL,
  key TEXT NOT NULL,
  revision INTEGER NOT NULL,
  expires INTEGER NOT NULL,
  json TEXT NOT NULL,
  UNIQUE (namespace, scope, name, key)
) STRICT;
CREATE INDEX entries_by_player ON entries (name) WHERE scope = 'PLAYER';
CREATE INDEX entries_by_expiry ON entries (expires) WHERE expires < 9223372036854775807;

-- The first result of each write that had an idempotency key.
CREATE TABLE receipts (
  namespace TEXT NOT NULL,
  scope TEXT NOT NULL,
  name TEXT NOT NULL,
  key TEXT NOT NULL,
  expires INTEGER NOT NULL,
  result TEXT NOT NULL,
  UNIQUE (name, scope, namespace, key)
) STRICT;
CREATE INDEX receipts_by_expiry ON receipts (expires);

CREATE TABLE boards (
  id INTEGER PRIMARY KEY,
  namespace TEXT NOT NULL,
  name TEXT NOT NULL,
  UNIQUE (namespace, name)
) STRICT;

-- Scores are kept negated, so that a board's order is plainly that of (negated, player).
CREATE TABLE scores (
  player TEXT NOT NULL,
  board INTEGER NOT NULL,
  negated INTEGER NOT NULL,
  PRIMARY KEY (player, board)
) STRICT, WITHOUT ROWID;
CREATE INDEX scores_in_order ON scores (board, negated, player);

-- Each block counts a board's scores from its own place up to the next block's.
CREATE TABLE blocks (
  board INTEGER NOT NULL,
  negated INTEGER NOT NULL,
  player TEXT NOT NULL,
  size INTEGER NOT NULL,
  PRIMARY KEY (board, negated, player)
) STRICT, WITHOUT ROWID;
