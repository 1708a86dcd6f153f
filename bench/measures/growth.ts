import { join } from 'node:path'
import { Sqlite } from '../../dist/lib/core/sqlite.js'
import { askMany } from '../ask.ts'
import { alternate, type Figure, median, ratio, show } from '../figures.ts'
import { scratchFolder } from '../scratch.ts'
import { type Server, startServer } from '../server-process.ts'

const plan = { deltas: 200, pace: 'burst' } as const

/** Copies every stored chat, with its messages and its run, under new ids. */
function multiplyChats(folder: string, copies: number): void {
  const sqlite = new Sqlite(join(folder, 'storage', 'chats.db'))
  const idColumns = { chats: ['id'], messages: ['chat_id'], runs: ['id', 'chat_id'] }
  for (const [name, ids] of Object.entries(idColumns)) {
    const table = `flowhost_${name}`
    const columns = sqlite
      .all<{ name: string }>('SELECT name FROM pragma_table_info(?)', [table])
      .map(({ name }) => (ids.includes(name) ? `${name} || '-' || n` : name))
    sqlite.exec(
      `WITH RECURSIVE copy (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < ${copies})
       INSERT INTO ${table} SELECT ${columns.join()} FROM ${table}, copy`,
    )
  }
  sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  sqlite.close()
}

export async function* growth(): AsyncGenerator<Figure> {
  const folder = scratchFolder()
  const busy = await startServer('flowhost', folder)
  const heapAfter = async (chats: number): Promise<number> => {
    await askMany(busy.port, plan, chats, 16)
    return (await busy.usage({ collect: true })).heapMb
  }
  const [early, late] = [await heapAfter(5000), await heapAfter(15_000)]
  await busy.stop()
  yield {
    measure: 'Heap after 20,000 chats',
    result: `${show(late)} MB (after 5,000: ${show(early)} MB)`,
    target: 'flat: within 5%',
    met: late <= early * 1.05,
  }

  multiplyChats(folder, 4)
  const servers = {
    full: await startServer('flowhost', folder),
    empty: await startServer('flowhost'),
  }
  const time = async ({ port }: Server): Promise<number> =>
    median((await askMany(port, plan, 100)).map(({ totalMs }) => totalMs))
  const { full, empty } = await alternate(7, {
    full: () => time(servers.full),
    empty: () => time(servers.empty),
  })
  await Promise.all([servers.full.stop(), servers.empty.stop()])
  yield ratio('A request with 100,000 stored chats', [full, empty], { of: 'empty', atMost: 1.5 })
}
