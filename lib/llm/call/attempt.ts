import { Deadline } from '../deadline.ts'
import { silenceError } from '../model-error.ts'
import type { Profile } from './profile.ts'
import type { ModelRequest, Provider, ReplyPart } from './provider.ts'

/** One request to a provider. It ends on an abort or a silence, even if the provider does not. */
export class Attempt {
  readonly #provider: Provider
  readonly #deadline: Deadline
  #batches: AsyncIterator<Iterable<ReplyPart>> | undefined
  #interrupt: ((reason: unknown) => void) | undefined
  #isOver = false

  /** Call `close` when done with it. */
  constructor({ provider, settings }: Profile, stream: boolean, signal?: AbortSignal) {
    const limit = settings.timeout ?? provider.patience(stream)
    this.#provider = provider
    this.#deadline = new Deadline(limit, () => silenceError(provider.callee(), limit), signal)
    this.signal.addEventListener('abort', () => this.#interrupt?.(this.signal.reason))
  }

  get signal(): AbortSignal {
    return this.#deadline.signal
  }

  async send(request: Omit<ModelRequest, 'signal'>): Promise<void> {
    this.signal.throwIfAborted()
    const parts = await this.#wait(this.#provider.send({ ...request, signal: this.signal }))
    this.#batches = parts[Symbol.asyncIterator]()
    this.#deadline.suspend()
  }

  /** The next batch, or nothing at the end. */
  async next(): Promise<Iterable<ReplyPart> | undefined> {
    this.signal.throwIfAborted()
    const { done, value } = await this.#wait(this.#batches!.next())
    this.#deadline.suspend()
    this.#isOver = done === true
    return done ? undefined : value
  }

  close(): void {
    this.#deadline.release()
    if (this.#isOver) return
    this.#deadline.abort()
    // Not awaited: a generator that is stuck takes no `return` either.
    Promise.resolve(this.#batches?.return?.()).catch(() => {})
  }

  /** A race with the signal would add and remove a listener for every batch. */
  #wait<T>(work: Promise<T>): Promise<T> {
    this.#deadline.restart()
    return new Promise((resolve, reject) => {
      this.#interrupt = reject
      work.then(resolve, reject)
      if (this.signal.aborted) reject(this.signal.reason)
    })
  }
}
