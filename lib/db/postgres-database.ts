import pg from 'pg'
import { codeOf } from '../core/error.ts'
import { type Database, type Sql, storageFull, type Value } from './database.ts'
import { migrate } from './migrations.ts'
import { connectionString, unreachable } from './postgres-connection.ts'
import { channel, PostgresListener } from './postgres-listener.ts'

const deadlock = '40P01'
const diskFull = '53100'
/** Classes of error that mean a fault in our statement, not in the connection or the server. */
const ourFault = /^(22|23|42(?!501)|54)/
const rowsPerInsert = 1000

/** With `asItIs`, the store keeps the format that it has. */
export async function openPostgres(url: string, { asItIs = false } = {}): Promise<Database> {
  const config: pg.ClientConfig = {
    connectionString: connectionString(url),
    application_name: 'flowhost',
    connectionTimeoutMillis: 10_000,
    query_timeout: 20_000,
    keepAlive: true,
    types: {
      getTypeParser: (id, format) =>
        id === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(id, format),
    },
  }
  const pool = new pg.Pool(config)
  // A lost connection fails its next query. Without these listeners it would end the process.
  pool.on('error', () => {})
  pool.on('connect', (client) => client.on('error', () => {}))
  const listener = new PostgresListener(config)

  async function session<T>(action: (sql: Sql) => Promise<T>): Promise<T> {
    const client = await pool.connect().catch((error: unknown) => {
      throw unreachable(error)
    })
    let broken = false
    try {
      return await action(sqlOn(client, () => (broken = true)))
    } finally {
      client.release(broken)
    }
  }

  async function transaction<T>(action: (sql: Sql) => Promise<T>, retries = 3): Promise<T> {
    try {
      return await session((sql) => inTransaction(sql, action))
    } catch (error) {
      if (codeOf(error) !== deadlock || retries === 0) throw error
      return transaction(action, retries - 1)
    }
  }

  const database: Database = {
    pollMs: 1000,
    session,
    transaction,
    listen: (onTopic) => listener.start(onTopic),
    async close() {
      await listener.stop()
      if (!pool.ending) await pool.end()
    },
  }
  try {
    if (!asItIs) await transaction(migrate)
    return database
  } catch (error) {
    await database.close()
    throw error
  }
}

async function inTransaction<T>(sql: Sql, action: (sql: Sql) => Promise<T>): Promise<T> {
  // The timeout frees the row locks of a frozen instance, so that another can take its runs.
  await sql.script(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'`)
  try {
    const result = await action(sql)
    await sql.script('COMMIT')
    return result
  } catch (error) {
    await sql.script('ROLLBACK').catch(() => {})
    throw error
  }
}

function sqlOn(client: pg.PoolClient, onBroken: () => void): Sql {
  let failure: Error | undefined
  async function query(text: string, values: Value[] = []): Promise<pg.QueryResult> {
    if (failure) throw failure
    let count = 0
    try {
      return await client.query(
        text.replaceAll('?', () => `$${++count}`),
        values,
      )
    } catch (error) {
      const code = codeOf(error) ?? ''
      if (code === deadlock || ourFault.test(code)) throw error
      onBroken()
      throw (failure = code === diskFull ? storageFull(error) : unreachable(error))
    }
  }

  const list = '(SELECT json_array_elements_text(?::json))'
  return {
    dialect: {
      now: '(extract(epoch FROM clock_timestamp()) * 1000)::bigint',
      forUpdate: 'FOR NO KEY UPDATE',
      forUpdateUnlessLocked: 'FOR NO KEY UPDATE SKIP LOCKED',
      list,
    },
    all: async (text, values) => (await query(text, values)).rows,
    run: async (text, values) => (await query(text, values)).rowCount ?? 0,
    async insert(text, rows) {
      for (let start = 0; start < rows.length; start += rowsPerInsert) {
        const batch = rows.slice(start, start + rowsPerInsert)
        const tuples = batch.map((row) => `(${row.map(() => '?').join()})`).join()
        await query(text.replace('VALUES ?', `VALUES ${tuples}`), batch.flat())
      }
    },
    script: async (text) => void (await query(text)),
    lock: async (name) => void (await query('SELECT pg_advisory_xact_lock(hashtext(?))', [name])),
    async notify(topics) {
      if (topics.length === 0) return
      const text = `SELECT pg_notify('${channel}', topic) FROM ${list} AS topics (topic)`
      await query(text, [JSON.stringify(topics)])
    },
  }
}
