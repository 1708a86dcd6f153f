import { randomUUID } from 'node:crypto'
import { readFileSync, readlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import { codeOf } from '../core/error.ts'
import { globalSlot } from '../core/global-slot.ts'
import type { ChatStore } from '../db/chat-store.ts'
import type { Holding, Instance } from '../db/lease-table.ts'

/** One process may run several servers, even from several copies of this package. */
const instancesHere = globalSlot('instances', () => new Set<string>())

/** This server's claim to be alive. While it lasts, no other server takes its runs. */
export class Lease {
  readonly instance: Instance = { id: randomUUID(), host: processSpace(), pid: process.pid }
  readonly #store: ChatStore
  readonly #durationMs: number

  constructor(store: ChatStore, durationMs: number) {
    this.#store = store
    this.#durationMs = durationMs
    instancesHere.add(this.instance.id)
  }

  renew(): Promise<void> {
    return this.#store.use(({ leases }) => leases.renew(this.instance, this.#durationMs))
  }

  /** Whether a run's holder is gone. */
  isAbandoned({ holder: id, host, pid }: Holding): boolean {
    return id === null || host === null || pid === null || isGone({ id, host, pid })
  }

  /** Offers this server's runs to the others at once. */
  async end(): Promise<void> {
    instancesHere.delete(this.instance.id)
    await this.#store.transaction(async ({ runs, leases }) => {
      await runs.handOver(this.instance.id)
      await leases.end(this.instance)
      await leases.announceChange()
    })
  }
}

let ownSpace: string | undefined

/** On this host, that is known without waiting for the instance's lease to run out. */
export function isGone({ id, host, pid }: Instance): boolean {
  if (host !== (ownSpace ??= processSpace())) return false
  return pid === process.pid ? !instancesHere.has(id) : !isAlive(pid)
}

/** Names where a process id means something. Containers may share a host name, but not their ids. */
function processSpace(): string {
  try {
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
    return `${boot} ${readlinkSync('/proc/self/ns/pid')}`
  } catch {
    return hostname()
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}
