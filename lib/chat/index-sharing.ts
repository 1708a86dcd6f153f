import { logger } from '../core/log.ts'
import type { ChatStore } from '../db/chat-store.ts'
import { indexIdentity } from '../rag/indexing/app-index.ts'
import { isGone } from '../runs/lease.ts'

export const indexNotShared = {
  code: 'index_not_shared',
  message:
    'Several instances share these chats, but not their index, so an attached file is searched only by the instance that received it. Give them all the same QDRANT_URL or vectorStore.',
}

/** The others tell of their index a little later, so one look may be out of date. */
const looksToBeSure = 3

/** Notices when the instances on one store search different indexes. */
export class IndexSharing {
  readonly #store: ChatStore
  readonly #instanceId: string
  readonly #timer: NodeJS.Timeout
  #mismatches = 0
  #looking: Promise<void> | undefined

  constructor(store: ChatStore, instanceId: string, everyMs: number) {
    this.#store = store
    this.#instanceId = instanceId
    const look = (): void => {
      // A store or an index that is down is reported by the health check.
      this.#looking ??= this.#look()
        .catch(() => {})
        .finally(() => (this.#looking = undefined))
    }
    this.#timer = setInterval(look, everyMs).unref()
  }

  get isBroken(): boolean {
    return this.#mismatches >= looksToBeSure
  }

  async close(): Promise<void> {
    clearInterval(this.#timer)
    await this.#looking
  }

  async #look(): Promise<void> {
    const live = await this.#store.use(({ leases }) => leases.live())
    const others = live.filter((instance) => instance.id !== this.#instanceId && !isGone(instance))
    const differs = others.length > 0 && (await this.#differsFrom(others))
    this.#mismatches = differs ? this.#mismatches + 1 : 0
    if (this.#mismatches === looksToBeSure) logger().error(indexNotShared.message)
  }

  async #differsFrom(others: { indexId: string | null }[]): Promise<boolean> {
    // An empty index has no identity, and looks like any other empty one.
    const own = (await indexIdentity()) ?? ''
    await this.#store.use(({ leases }) => leases.noteIndex(this.#instanceId, own))
    return others.some(({ indexId }) => indexId !== null && indexId !== own)
  }
}
