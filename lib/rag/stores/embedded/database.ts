import { codeOf, FlowhostError, isFlowhostError, messageOf } from '../../../core/error.ts'
import { Sqlite } from '../../../core/sqlite.ts'
import { damageBehind } from './damage.ts'

/** Consecutive rows are searched in memory as one segment. */
export const segmentSize = 1024

const stampSegment = (row: 'new' | 'old'): string => `
  INSERT INTO segments VALUES (${row}.seq / ${segmentSize}, random() >> 12)
  ON CONFLICT (id) DO UPDATE SET stamp = excluded.stamp;`

/** The format's version is the number of migrations applied. Add to the end; never edit one. */
const migrations = [
  `CREATE TABLE manifest (only INTEGER PRIMARY KEY CHECK (only = 1), json TEXT NOT NULL);
   CREATE TABLE chunks (
     seq INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     source TEXT NOT NULL,
     revision TEXT NOT NULL,
     position INTEGER NOT NULL,
     is_last INTEGER NOT NULL,
     partition_name TEXT NOT NULL,
     metadata TEXT NOT NULL,
     terms BLOB NOT NULL,
     weights BLOB NOT NULL,
     embedding BLOB,
     node TEXT NOT NULL
   );
   CREATE INDEX chunks_by_revision ON chunks (revision, position);
   CREATE INDEX chunk_ends ON chunks (source, revision, position, is_last)
     WHERE position = 0 OR is_last;
   -- A changed stamp tells every process to load that segment again.
   CREATE TABLE segments (id INTEGER PRIMARY KEY, stamp INTEGER NOT NULL);
   CREATE TRIGGER chunk_added AFTER INSERT ON chunks BEGIN ${stampSegment('new')} END;
   CREATE TRIGGER chunk_removed AFTER DELETE ON chunks BEGIN ${stampSegment('old')} END;`,
]

/** Opens or creates a store's file. One in a newer format is refused before anything is written. */
export function openDatabase(file: string, attempts = 3): Sqlite {
  let database: Sqlite | undefined
  try {
    database = new Sqlite(file)
    migrate(database, file)
    return database
  } catch (cause) {
    database?.close()
    if (isFlowhostError(cause)) throw cause
    // SQLite does not wait when two processes switch a new file to its log at once.
    if (attempts > 1 && codeOf(cause) === 'SQLITE_BUSY') return openDatabase(file, attempts - 1)
    const message = `The index ${file} cannot be opened (${messageOf(cause)}). Check that it is writable.`
    throw damageBehind(cause, file) ?? new FlowhostError('index_unreadable', message, { cause })
  }
}

function migrate(database: Sqlite, file: string): void {
  const version = (): number =>
    database.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0
  if (version() > migrations.length) {
    throw new FlowhostError(
      'index_too_new',
      `The index ${file} was written by a newer Flowhost. Upgrade, or delete its folder and index again.`,
    )
  }
  database.useWriteAheadLog()
  if (version() === migrations.length) return
  database.transaction(() => {
    // Read again under the lock, since another process may have migrated meanwhile.
    for (const migration of migrations.slice(version())) database.exec(migration)
    database.exec(`PRAGMA user_version = ${migrations.length}`)
  })
}
