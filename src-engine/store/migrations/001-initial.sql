CREATE TABLE project (
  id TEXT PRIMARY KEY,
  path TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  openedAt INTEGER NOT NULL
);

CREATE TABLE session (
  id TEXT PRIMARY KEY,
  projectId TEXT NOT NULL REFERENCES project ON DELETE CASCADE,
  parentId TEXT REFERENCES session ON DELETE CASCADE,
  title TEXT NOT NULL,
  agent TEXT NOT NULL,
  model TEXT,
  mode TEXT NOT NULL,
  directory TEXT NOT NULL,
  archived INTEGER NOT NULL,
  createdAt INTEGER NOT NULL,
  updatedAt INTEGER NOT NULL,
  activity TEXT NOT NULL,
  cost REAL,
  contextTokens INTEGER NOT NULL,
  contextWindow INTEGER NOT NULL
);
CREATE INDEX session_by_project ON session (projectId);
CREATE INDEX session_by_parent ON session (parentId);

-- The system prompt that a session was last sent, kept so that its prefix stays the same.
CREATE TABLE preamble (
  id TEXT PRIMARY KEY REFERENCES session ON DELETE CASCADE,
  key TEXT NOT NULL,
  text TEXT NOT NULL,
  toolTokens INTEGER NOT NULL,
  since INTEGER NOT NULL,
  facts TEXT NOT NULL
);

CREATE TABLE todo (
  sessionId TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
  position INTEGER NOT NULL,
  content TEXT NOT NULL,
  status TEXT NOT NULL,
  PRIMARY KEY (sessionId, position)
) WITHOUT ROWID;

CREATE TABLE run (
  id TEXT PRIMARY KEY,
  sessionId TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
  projectId TEXT NOT NULL,
  kind TEXT NOT NULL,
  prompt TEXT NOT NULL,
  status TEXT NOT NULL,
  startedAt INTEGER NOT NULL,
  endedAt INTEGER,
  cost REAL,
  tokens INTEGER NOT NULL,
  refusals INTEGER NOT NULL,
  reason TEXT,
  owner TEXT NOT NULL,
  directory TEXT NOT NULL,
  agent TEXT NOT NULL,
  model TEXT,
  budget REAL,
  unpricedTokens INTEGER NOT NULL,
  rounds INTEGER NOT NULL
);
CREATE INDEX run_by_session ON run (sessionId);
CREATE INDEX run_by_project ON run (projectId);
CREATE INDEX run_running ON run (owner) WHERE status = 'running';

-- Messages form a tree through parentId. The active ones are the path that the transcript shows.
CREATE TABLE message (
  id TEXT PRIMARY KEY,
  sessionId TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
  runId TEXT NOT NULL,
  parentId TEXT,
  position INTEGER NOT NULL,
  active INTEGER NOT NULL,
  role TEXT NOT NULL,
  agent TEXT NOT NULL,
  model TEXT,
  status TEXT NOT NULL,
  createdAt INTEGER NOT NULL,
  usage TEXT,
  cost REAL
);
CREATE INDEX message_by_position ON message (sessionId, position, active);

-- text is what search looks at; data is the rest of the part, as JSON.
CREATE TABLE part (
  key INTEGER PRIMARY KEY,
  messageId TEXT NOT NULL REFERENCES message ON DELETE CASCADE,
  position INTEGER NOT NULL,
  type TEXT NOT NULL,
  text TEXT,
  data TEXT NOT NULL,
  UNIQUE (messageId, position)
);

CREATE VIRTUAL TABLE part_search USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'trigram');
-- Its own merging comes in bursts that hold up the window, so each insert does a little instead.
INSERT INTO part_search (part_search, rank) VALUES ('automerge', 0);
CREATE TRIGGER part_deleted AFTER DELETE ON part WHEN old.type = 'text' BEGIN
  DELETE FROM part_search WHERE rowid = old.key;
END;

CREATE TABLE task (
  id TEXT PRIMARY KEY, -- the tool part that cast it
  runId TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
  sessionId TEXT NOT NULL,
  name TEXT NOT NULL,
  agent TEXT NOT NULL,
  description TEXT NOT NULL,
  status TEXT NOT NULL,
  reason TEXT,
  text TEXT NOT NULL,
  rounds INTEGER NOT NULL,
  merge TEXT,
  files TEXT NOT NULL,
  startedAt INTEGER,
  endedAt INTEGER,
  cost REAL,
  keptAt TEXT
);
CREATE INDEX task_by_run ON task (runId);

CREATE TABLE run_check (
  id TEXT PRIMARY KEY,
  runId TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
  command TEXT NOT NULL,
  source TEXT NOT NULL,
  passedBefore INTEGER,
  passed INTEGER,
  output TEXT NOT NULL,
  UNIQUE (runId, command)
);

CREATE TABLE beat (
  runId TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
  seq INTEGER NOT NULL,
  at INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (runId, seq)
) WITHOUT ROWID;

-- kind is 'remark', for the report, or 'uncovered', for what undo cannot reach.
CREATE TABLE run_note (
  runId TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
  kind TEXT NOT NULL,
  text TEXT NOT NULL,
  UNIQUE (runId, kind, text)
);

-- before and after are "mode object-id" in the folder's snapshot store, or NULL where there was no file.
CREATE TABLE change (
  id INTEGER PRIMARY KEY,
  runId TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
  sessionId TEXT NOT NULL,
  path TEXT NOT NULL,
  before TEXT,
  after TEXT,
  source TEXT NOT NULL,
  revertId TEXT
);
CREATE INDEX change_by_run ON change (runId, path);

-- A fork is free when sessionId is NULL. base is NULL while its files are in no known state.
CREATE TABLE fork (
  id TEXT PRIMARY KEY,
  directory TEXT NOT NULL,
  sessionId TEXT UNIQUE,
  base TEXT,
  extras TEXT,
  usedAt INTEGER NOT NULL
);

-- One row a request. It outlives its session, since the money stays spent.
CREATE TABLE usage (
  at INTEGER NOT NULL,
  projectId TEXT NOT NULL,
  rootId TEXT NOT NULL,
  sessionId TEXT NOT NULL,
  agent TEXT NOT NULL,
  model TEXT NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cacheRead INTEGER NOT NULL,
  cacheWrite INTEGER NOT NULL,
  cost REAL
);
CREATE INDEX usage_by_time ON usage (at);

CREATE TABLE audit (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  projectId TEXT NOT NULL REFERENCES project ON DELETE CASCADE,
  rootId TEXT NOT NULL,
  sessionId TEXT NOT NULL,
  agent TEXT NOT NULL,
  mode TEXT NOT NULL,
  tool TEXT NOT NULL,
  title TEXT NOT NULL,
  decision TEXT NOT NULL,
  reason TEXT NOT NULL,
  status TEXT NOT NULL
);
CREATE INDEX audit_by_project ON audit (projectId);

CREATE TABLE seen_file (
  sessionId TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
  path TEXT NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (sessionId, path)
) WITHOUT ROWID;

CREATE TABLE routine (
  id TEXT PRIMARY KEY,
  projectId TEXT NOT NULL REFERENCES project ON DELETE CASCADE,
  name TEXT NOT NULL COLLATE NOCASE,
  prompt TEXT NOT NULL,
  schedule TEXT NOT NULL,
  agent TEXT,
  model TEXT,
  mode TEXT NOT NULL,
  budget REAL NOT NULL,
  deadlineMinutes REAL NOT NULL,
  nextAt INTEGER, -- NULL while it is paused
  pausedReason TEXT,
  failures INTEGER NOT NULL,
  UNIQUE (projectId, name)
);

-- A queued goal, or one occurrence of a routine.
CREATE TABLE job (
  id TEXT PRIMARY KEY,
  projectId TEXT NOT NULL REFERENCES project ON DELETE CASCADE,
  routineId TEXT REFERENCES routine ON DELETE CASCADE,
  text TEXT NOT NULL,
  mode TEXT NOT NULL,
  budget REAL,
  position INTEGER NOT NULL,
  status TEXT NOT NULL,
  reason TEXT,
  owner TEXT,
  sessionId TEXT REFERENCES session ON DELETE SET NULL,
  dueAt INTEGER NOT NULL,
  startedAt INTEGER,
  endedAt INTEGER,
  missed INTEGER NOT NULL,
  seen INTEGER NOT NULL
);
CREATE INDEX job_open ON job (status) WHERE endedAt IS NULL;
CREATE INDEX job_by_routine ON job (routineId, projectId);
CREATE INDEX job_by_session ON job (sessionId);

CREATE TABLE paused_queue (projectId TEXT PRIMARY KEY REFERENCES project ON DELETE CASCADE) WITHOUT ROWID;

-- Long-lived engines, and the events that each engine leaves for them.
CREATE TABLE resident (owner TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE news (id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, event TEXT NOT NULL);

-- Chats that are deleted when their engine ends.
CREATE TABLE ephemeral (id TEXT PRIMARY KEY REFERENCES session ON DELETE CASCADE, owner TEXT NOT NULL) WITHOUT ROWID;
