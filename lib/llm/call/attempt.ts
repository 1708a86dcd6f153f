import { Deadline } from '../../core/deadline.ts'
import { silenceError } from '../errors/model-error.ts'
import type { Profile } from './profile.ts'
import type { ModelRequest, Provider, ReplyPart } from './provider.ts'

/** One request to a provider. It ends on an abort or a silence, even if the provider does not. */
export class Attempt {
  readonly signal: AbortSignal
  readonly #provider: Provider
  readonly #deadline: Deadline
  #batches: AsyncIterator<Iterable<ReplyPart>> | undefined
  #interrupt: ((reason: unknown) => void) | undefined

  /** Call `close` when done with it. */
  constructor({ provider, settings }: Profile, stream: boolean, signal?: AbortSignal) {
    const limit = settings.timeout ?? provider.patience(stream)
    this.#provider = provider
    this.#deadline = new Deadline(limit, () => silenceError(provider.callee(), limit), signal)
    this.signal = this.#deadline.signal
    this.signal.addEventListener('abort', () => this.#interrupt?.(this.signal.reason))
  }

  async send(request: Omit<ModelRequest, 'signal'>): Promise<void> {
    const parts = await this.#wait(() => this.#provider.send({ ...request, signal: this.signal }))
    this.#batches = parts[Symbol.asyncIterator]()
  }

  next(): Promise<IteratorResult<Iterable<ReplyPart>>> {
    return this.#wait(() => this.#batches!.next())
  }

  /** Unless the reply `isOver`, this also stops the provider. */
  close(isOver = false): void {
    this.#deadline.release()
    if (isOver) return
    this.#deadline.abort()
    // Not awaited: a generator that is stuck takes no `return` either.
    Promise.resolve(this.#batches?.return?.()).catch(() => {})
  }

  /** A race with the signal would add and remove a listener for every batch. */
  #wait<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted()
      this.#interrupt = reject
      this.#deadline.restart()
      work().then((value) => {
        this.#deadline.suspend()
        resolve(value)
      }, reject)
    })
  }
}
