import pg from 'pg'

export const channel = 'flowhost'
const reconnectMs = 1000

/** Holds a `LISTEN` connection open. Readers also poll, so a gap only delays them. */
export class PostgresListener {
  readonly #config: pg.ClientConfig
  #client: pg.Client | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(config: pg.ClientConfig) {
    this.#config = config
  }

  start(onTopic: (topic: string) => void): void {
    const client = (this.#client = new pg.Client(this.#config))
    const reconnect = (): void => {
      if (this.#client !== client) return
      void this.stop()
      this.#timer = setTimeout(() => this.start(onTopic), reconnectMs).unref()
    }
    client.on('notification', ({ payload }) => onTopic(payload ?? ''))
    client.on('error', reconnect).on('end', reconnect)
    client
      .connect()
      .then(() => client.query(`LISTEN ${channel}`))
      .catch(reconnect)
  }

  async stop(): Promise<void> {
    clearTimeout(this.#timer)
    const client = this.#client
    this.#client = undefined
    await client?.end().catch(() => {})
  }
}
