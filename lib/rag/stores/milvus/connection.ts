import { setTimeout as sleep } from 'node:timers/promises'
import { FlowhostError, messageOf } from '../../../core/error.ts'
import { importOptionalPeer } from '../../../core/optional-peer.ts'
import { currentScope } from '../../../core/scope.ts'
import { untilAborted } from '../../../core/deadline.ts'
import type { Client, ClientModule, Method, Replies } from './client.ts'
import { failureOf, isSuccess, statusIn } from './failure.ts'
import { type ClientConfig, clientConfigOf, type MilvusVectorStoreOptions } from './options.ts'

const reads = new Set<Method>(['describeCollection', 'getLoadState', 'query', 'search'])

/** Requests through the official client, with a deadline, retries and named failures. */
export class Connection {
  /** Such as `Milvus at localhost:19530`. */
  readonly server: string
  readonly timeout: number
  readonly #maxRetries: number
  readonly #open: () => Promise<Client>
  #client: Promise<Client> | undefined
  #writes: Promise<unknown> = Promise.resolve()

  constructor(options: MilvusVectorStoreOptions) {
    this.timeout = options.timeout ?? 30_000
    this.#maxRetries = options.maxRetries ?? 3
    const { milvusClient } = options
    if (milvusClient) {
      this.server = 'Milvus'
      this.#open = async () => milvusClient as Client
    } else {
      const config = clientConfigOf(options)
      this.server = `Milvus at ${config.address}`
      this.#open = () => openClient(config, this.timeout)
    }
  }

  /** Writes take turns, because Milvus Lite does not guard them against each other. */
  request<Name extends Method>(method: Name, request: object): Promise<Replies[Name]> {
    if (reads.has(method)) return this.#send(method, request)
    const reply = this.#writes.then(() => this.#send(method, request))
    // Its caller gets the failure, and the next write goes ahead.
    this.#writes = reply.catch(() => {})
    return untilAborted(reply, currentScope().signal)
  }

  /** Every request of ours is safe to repeat. */
  async #send<Name extends Method>(method: Name, request: object): Promise<Replies[Name]> {
    const client = await (this.#client ??= this.#open())
    const { signal } = currentScope()
    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted()
      // The client changes the request that it is given.
      const sent = client[method]({ ...request, timeout: this.timeout })
      // It takes no signal, so a cancelled request is left to run until its deadline.
      const outcome = await untilAborted(sent, signal).catch((error: unknown) => error)
      signal?.throwIfAborted()
      if (isSuccess(statusIn(outcome))) return outcome as Replies[Name]
      const { error, isPassing } = failureOf(outcome, this.server)
      if (!isPassing || attempt >= this.#maxRetries) throw error
      await sleep(200 * 2 ** attempt * (0.5 + Math.random()), undefined, { signal })
    }
  }
}

async function openClient(config: ClientConfig, timeout: number): Promise<Client> {
  const { MilvusClient } = await importOptionalPeer<ClientModule>(
    '@zilliz/milvus2-sdk-node',
    'MilvusVectorStore',
  )
  const channelOptions = {
    // A server hangs up on a client that pings as often as this one does by default.
    'grpc.keepalive_time_ms': 300_000,
    'grpc.keepalive_permit_without_calls': 0,
    'grpc.initial_reconnect_backoff_ms': 100,
    'grpc.max_reconnect_backoff_ms': 1000,
    ...config.channelOptions,
  }
  try {
    return new MilvusClient({
      logLevel: 'error',
      ...config,
      channelOptions,
      timeout,
      // Its own retries cannot be cancelled.
      maxRetries: 0,
      // Nothing awaits its greeting, so a server that is down would be an unhandled rejection.
      __SKIP_CONNECT__: true,
    })
  } catch (cause) {
    const message = `The Milvus client refused its settings: ${messageOf(cause)}`
    throw new FlowhostError('invalid_option', message, { cause })
  }
}
