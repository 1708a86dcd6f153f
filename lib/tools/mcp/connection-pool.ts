import type { AppScope } from '../../core/scope.ts'
import { McpConnection } from './connection.ts'
import type { McpServer } from './transport.ts'

/** By their server's settings. */
type Pool = Map<string, McpConnection>

const poolsOfApps = new WeakMap<AppScope, Pool>()
const unclaimed: Pool = new Map()

function poolOf(app: AppScope | undefined): Pool {
  if (!app) return unclaimed
  if (!poolsOfApps.has(app)) poolsOfApps.set(app, new Map())
  return poolsOfApps.get(app)!
}

/**
 * The application's one connection for these settings, so that a factory starts no process per
 * request. One that was opened outside any application goes to the first that needs it.
 */
export function connectionTo(server: McpServer, app: AppScope | undefined): McpConnection {
  const pool = poolOf(app)
  const key = JSON.stringify(server)
  const connection = pool.get(key) ?? unclaimed.get(key) ?? new McpConnection(server)
  if (!pool.has(key)) {
    unclaimed.delete(key)
    pool.set(key, connection)
    connection.onClosing = () => pool.delete(key)
  }
  return connection
}

export async function closeConnection(server: McpServer, app: AppScope | undefined): Promise<void> {
  await poolOf(app).get(JSON.stringify(server))?.close()
}

/** Ends the sessions and processes of an application that is closing. */
export async function closeMcpConnections(app: AppScope): Promise<void> {
  await Promise.all(Array.from(poolOf(app).values(), (connection) => connection.close()))
}
