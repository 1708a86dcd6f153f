import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { isFlowhostError } from '../../core/error.ts'
import { projectPath, projectRoot } from '../../core/project-folders.ts'
import { currentScope } from '../../core/scope.ts'
import { Sqlite } from '../../core/sqlite.ts'
import { storageUnavailable } from '../../db/database.ts'
import { refuseNewerFormat } from '../../db/migrations.ts'
import { connectionString, unreachable } from '../../db/postgres-connection.ts'
import { damaged, explainFailure, refuseEmptiedFile } from '../../db/sqlite-failure.ts'
import { type Check, type CheckRunner, type Finding, ok } from './check.ts'

interface PostgresState {
  version: string
  readOnly: boolean
  hasTables: boolean
  mayCreate: boolean | null
}

const postgresState = `SELECT
  split_part(current_setting('server_version'), ' ', 1) AS version,
  current_setting('transaction_read_only') = 'on' AS "readOnly",
  to_regclass('flowhost_format') IS NOT NULL AS "hasTables",
  has_schema_privilege(current_schema(), 'CREATE') AS "mayCreate"`

/** It does not open the store as a server does, since that would create or migrate it. */
export function checkDatabase(run: CheckRunner, url = process.env.DATABASE_URL): Promise<Check> {
  const advice = url
    ? 'Check that PostgreSQL runs, and DATABASE_URL.'
    : 'Check that storage/ is a writable folder. If chats.db is damaged, restore it or move it away.'
  return run({ name: 'database', advice }, () =>
    (url ? examinePostgres(url) : examineSqlite()).catch((error: unknown) => {
      if (isFlowhostError(error)) throw error
      throw url ? unreachable(error) : explainFailure(error)
    }),
  )
}

async function examineSqlite(): Promise<Finding> {
  const file = projectPath('storage', 'chats.db')
  const folder = existsSync(dirname(file)) ? dirname(file) : projectRoot()
  if (!statSync(folder).isDirectory()) throw new Error('storage is not a folder')
  accessSync(folder, constants.W_OK)
  if (!existsSync(file)) return ok('storage/chats.db will be made at the first start.')

  accessSync(file, constants.W_OK)
  await refuseEmptiedFile(file)
  const sqlite = new Sqlite(file)
  try {
    const { quick_check: finding } = sqlite.get<{ quick_check: string }>('PRAGMA quick_check(1)')!
    if (finding !== 'ok') throw damaged(finding.split('\n').at(-1) ?? finding)
    if (sqlite.get(`SELECT 1 FROM sqlite_master WHERE name = 'flowhost_format'`)) {
      await refuseNewerFormat({ all: async (text) => sqlite.all(text) })
    }
    return ok('SQLite, in storage/chats.db.')
  } finally {
    sqlite.close()
  }
}

async function examinePostgres(url: string): Promise<Finding> {
  const { default: pg } = await import('pg')
  const client = new pg.Client({
    connectionString: connectionString(url),
    application_name: 'flowhost doctor',
  })
  client.on('error', () => {})
  currentScope().signal?.addEventListener('abort', () => client.connection.stream.destroy())
  await client.connect()
  try {
    const state = (await client.query<PostgresState>(postgresState)).rows[0]!
    refuseUnwritable(state)
    if (state.hasTables) {
      await refuseNewerFormat({ all: async (text) => (await client.query(text)).rows })
    }
    const tables = state.hasTables ? '' : ' The tables will be made at the first start.'
    return ok(`PostgreSQL ${state.version}.${tables}`)
  } finally {
    await client.end()
  }
}

function refuseUnwritable({ readOnly, mayCreate }: PostgresState): void {
  if (readOnly) {
    throw storageUnavailable('it is read-only. Point DATABASE_URL at the primary.', undefined)
  }
  if (mayCreate) return
  throw storageUnavailable(
    'the user in DATABASE_URL may not create tables. Grant it CREATE on the schema.',
    undefined,
  )
}
