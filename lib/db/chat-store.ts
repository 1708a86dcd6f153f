import { EventEmitter } from 'node:events'
import { projectPath } from '../core/project-folders.ts'
import { ApprovalTable } from './approval-table.ts'
import { ChatTable } from './chat-table.ts'
import type { Database, Sql } from './database.ts'
import { FeedbackTable } from './feedback-table.ts'
import { LeaseTable } from './lease-table.ts'
import { LogTable } from './log-table.ts'
import { MessageTable } from './message-table.ts'
import { RewindTable } from './rewind-table.ts'
import { RunTable } from './run-table.ts'
import { ScheduleTable } from './schedule-table.ts'
import { SessionTable } from './session-table.ts'
import { ShareTable } from './share-table.ts'
import { SpanTable } from './span-table.ts'
import { openSqlite } from './sqlite-database.ts'
import { UploadTable } from './upload-table.ts'
import { UsageTable } from './usage-table.ts'
import { WaitTable } from './wait-table.ts'

export interface Tables {
  chats: ChatTable
  messages: MessageTable
  uploads: UploadTable
  runs: RunTable
  waits: WaitTable
  approvals: ApprovalTable
  schedules: ScheduleTable
  rewinds: RewindTable
  log: LogTable
  spans: SpanTable
  leases: LeaseTable
  sessions: SessionTable
  usage: UsageTable
  feedback: FeedbackTable
  shares: ShareTable
}

/** Everything that is remembered about chats and runs, on either database. */
export class ChatStore {
  /** Emits the topics that `Sql.notify` was given, on PostgreSQL, and this process's own. */
  readonly news = new EventEmitter().setMaxListeners(0)
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
    database.listen((topic) => this.news.emit(topic))
  }

  get pollMs(): number {
    return this.#database.pollMs
  }

  get damage(): Error | undefined {
    return this.#database.damage
  }

  /** For statements that stand alone. */
  use<T>(action: (tables: Tables) => Promise<T>): Promise<T> {
    return this.#database.session((sql) => action(tablesOn(sql)))
  }

  /** `action` may run twice, so it must do nothing but use the tables. */
  transaction<T>(action: (tables: Tables) => Promise<T>): Promise<T> {
    return this.#database.transaction((sql) => action(tablesOn(sql)))
  }

  close(): Promise<void> {
    return this.#database.close()
  }
}

export interface DatabaseChoice {
  url?: string
  /** Without a URL, keeps everything in memory instead of in a file. */
  inMemory?: boolean
}

/** Opens PostgreSQL when there is a URL, and otherwise SQLite in `storage/`. */
export async function openStore({ url, inMemory }: DatabaseChoice = {}): Promise<ChatStore> {
  if (!url)
    return new ChatStore(
      await openSqlite(inMemory ? ':memory:' : projectPath('storage', 'chats.db')),
    )
  const { openPostgres } = await import('./postgres-database.ts')
  return new ChatStore(await openPostgres(url))
}

function tablesOn(sql: Sql): Tables {
  return {
    chats: new ChatTable(sql),
    messages: new MessageTable(sql),
    uploads: new UploadTable(sql),
    runs: new RunTable(sql),
    waits: new WaitTable(sql),
    approvals: new ApprovalTable(sql),
    schedules: new ScheduleTable(sql),
    rewinds: new RewindTable(sql),
    log: new LogTable(sql),
    spans: new SpanTable(sql),
    leases: new LeaseTable(sql),
    sessions: new SessionTable(sql),
    usage: new UsageTable(sql),
    feedback: new FeedbackTable(sql),
    shares: new ShareTable(sql),
  }
}
