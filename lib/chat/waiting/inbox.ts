import { isFlowhostError } from '../../core/error.ts'
import type { Json } from '../../core/json.ts'
import { logger } from '../../core/log.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { HeldRun } from '../../runs/held-run.ts'
import type { WaitKeeper, WorkflowRun } from '../../workflow/index.ts'

/** The outside events of a run that is in memory: those that it finds stored, and those that follow. */
export class Inbox implements WaitKeeper {
  readonly address: string
  readonly secret: string
  readonly basePath: string
  /** Leaving memory for less than this would cost more than it saves. */
  readonly stayMs = 250
  /** By token, oldest first. */
  readonly deliveries: Record<string, Json>
  readonly #store: ChatStore
  #run: Pick<WorkflowRun, 'deliver'> | undefined
  #unsent: string[] = []

  constructor(held: HeldRun, { store, basePath }: { store: ChatStore; basePath: string }) {
    this.address = held.record.id
    this.secret = held.record.secret
    this.basePath = basePath
    this.deliveries = held.storedDeliveries()
    this.#store = store
  }

  open(run: Pick<WorkflowRun, 'deliver'>): void {
    this.#run = run
    this.add({})
  }

  add(deliveries: Record<string, Json>): void {
    this.#unsent.push(...Object.keys(deliveries).filter((token) => !(token in this.deliveries)))
    Object.assign(this.deliveries, deliveries)
    if (!this.#run) return
    for (const token of this.#unsent.splice(0)) {
      try {
        this.#run.deliver(token, this.deliveries[token])
      } catch (err) {
        // The run has had it from the start, or has paused and will find it stored.
        if (isFlowhostError(err, 'not_awaited')) continue
        logger().error({ runId: this.address, err }, 'A run refused an event that was taken for it')
      }
    }
  }

  expire(token: string): Promise<{ payload: Json } | undefined> {
    return this.#store.transaction(async ({ waits }) => {
      if (await waits.settleEvent(this.address, token)) return undefined
      const payload = (await waits.deliveries(this.address, [token]))[token]
      return payload === undefined ? undefined : { payload }
    })
  }
}
