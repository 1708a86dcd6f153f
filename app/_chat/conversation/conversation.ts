import { Chat } from '@ai-sdk/react'
import { messageOf } from '../../../lib/core/error.ts'
import type { Chat as StoredChat } from '../../../lib/protocol/api.ts'
import type { ArtifactEdit } from '../../../lib/protocol/artifact-edit.ts'
import type { MessagePart } from '../../../lib/protocol/message.ts'
import { api, RequestError } from '../api.ts'
import type { StreamOutcome } from './answer-stream.ts'
import { humanResponseOf, reconcile } from './message-content.ts'
import { type ChatMessage, createTransport } from './transport.ts'

export interface ConversationState {
  /** A `new` chat is not on the server yet. A `missing` one is deleted, or someone else's. */
  phase: 'new' | 'loading' | 'open' | 'missing' | 'failed'
  /** An answer is on its way. */
  isBusy: boolean
  isReconnecting: boolean
  title?: string
  workflow?: string
  /** Why the last action failed. */
  problem?: string
  edits: ArtifactEdit[]
}

const retryDelaysMs = [0, 250, 500, 1000, 2000]
const longestRetryDelayMs = 4000

/** Unlike `crypto.randomUUID`, this also works on a page served without TLS. */
function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16))
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')
}

/**
 * One chat, kept in step with the server. The server's copy is the truth: however a stream ends,
 * the chat is loaded again, and followed again if it is still running.
 */
export class Conversation {
  readonly id: string
  readonly chat: Chat<ChatMessage>
  #extraBody: object = {}
  #state: ConversationState
  #listeners = new Set<() => void>()
  /** Aborted when a newer action takes over, so that an older one changes nothing more. */
  #turn = new AbortController()
  #outcome: StreamOutcome = 'broken'
  #accepted: Promise<void> = Promise.resolve()
  #onAccepted?: () => void

  /** Without an id, this is a new chat. */
  constructor(id?: string, workflow?: string) {
    this.id = id ?? randomId()
    const phase = id === undefined ? 'new' : 'loading'
    this.#state = { phase, workflow, isBusy: false, isReconnecting: false, edits: [] }
    const transport = createTransport({
      onOpen: () => {
        this.#update({ phase: 'open', isReconnecting: false })
        this.#onAccepted?.()
      },
      onOutcome: (outcome) => (this.#outcome = outcome),
    })
    this.chat = new Chat({ id: this.id, transport, generateId: randomId })
  }

  getState = (): ConversationState => this.#state

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  open(): void {
    if (this.#state.phase !== 'new') void this.#follow(this.#nextTurn())
  }

  /** Stops listening. The run goes on without the page. */
  close(): void {
    this.#turn.abort()
    void this.chat.stop()
  }

  /** Resolves once the server has taken the message, and rejects if it refuses. */
  send(parts: MessagePart[], body?: object): Promise<void> {
    return this.#submit(this.chat.messages, parts, body)
  }

  /** Starts a new branch in which the message has these parts. */
  edit(messageId: string, parts: MessagePart[]): Promise<void> {
    const before = this.chat.messages.slice(0, this.#indexOf(messageId))
    return this.#submit(before, parts, { parentId: before.at(-1)?.id ?? null })
  }

  /**
   * Asks again what led to this answer. That is the last question, since a reply cannot be used
   * twice, unless the answer's run can go on from that reply.
   */
  regenerate(messageId: string): Promise<void> {
    const before = this.chat.messages.slice(0, this.#indexOf(messageId) + 1)
    const goesOn = before.at(-1)?.metadata?.resumable
    const index = before.findLastIndex(
      (each) => each.role === 'user' && (goesOn || !humanResponseOf(each)),
    )
    const parentId = before[index - 1]?.id ?? null
    return this.#request(() =>
      this.chat.regenerate({ messageId: before[index]?.id, body: this.#body({ parentId }) }),
    )
  }

  async selectBranch(messageId: string): Promise<void> {
    const turn = this.#nextTurn()
    const stored = await api.changeChat(this.id, { branch: messageId })
    if (!turn.aborted) this.#show(stored)
  }

  /** The server then ends the stream, so the page keeps exactly the text that was stored. */
  async stop(): Promise<void> {
    await this.#accepted.catch(() => {})
    if (this.#state.isBusy) await api.cancel(this.id)
  }

  /** Runs an action and shows its failure, if any. Resolves to whether it succeeded. */
  async attempt(action: () => Promise<void>): Promise<boolean> {
    try {
      await action()
      return true
    } catch (error) {
      this.#update({ problem: messageOf(error) })
      return false
    }
  }

  set(change: Pick<ConversationState, 'title' | 'workflow' | 'problem'>): void {
    this.#update(change)
  }

  /** These fields go into the body of every later chat request. */
  addToRequests(fields: object): void {
    this.#extraBody = { ...this.#extraBody, ...fields }
  }

  addArtifactEdit(edit: ArtifactEdit): void {
    this.#update({ edits: [...this.#state.edits, edit] })
  }

  #submit(before: ChatMessage[], parts: MessagePart[], body?: object): Promise<void> {
    return this.#request(() => {
      this.chat.messages = before
      const message = { parts: parts as ChatMessage['parts'] }
      return this.chat.sendMessage(message, { body: this.#body(body) })
    })
  }

  #request(start: () => Promise<void>): Promise<void> {
    if (this.#state.isBusy) {
      return Promise.reject(new Error('Wait for the answer to finish, or stop it first.'))
    }
    const turn = this.#nextTurn()
    const shown = this.chat.messages
    this.#update({ isBusy: true, problem: undefined })
    this.#accepted = new Promise((resolve, reject) => {
      this.#onAccepted = resolve
      void this.#stream(start).then((refusal) => {
        if (turn.aborted) return resolve()
        if (refusal) {
          this.chat.messages = shown
          this.#update({ isBusy: false })
          reject(refusal)
        }
        // After a conflict, another tab has moved the chat on.
        const isConflict = refusal instanceof RequestError && refusal.status === 409
        if (!refusal || isConflict) void this.#follow(turn)
      })
    })
    return this.#accepted
  }

  /** Reads one stream to its end. Resolves to the error if it could not be opened. */
  async #stream(start: () => Promise<void>): Promise<unknown> {
    this.#outcome = 'broken'
    try {
      await start()
    } catch (error) {
      return error
    }
    if (this.#hasEnded()) this.#update({ isBusy: false })
    return this.chat.error
  }

  #hasEnded(): boolean {
    return this.#outcome === 'ended'
  }

  async #follow(turn: AbortSignal): Promise<void> {
    for (let tries = 0; !turn.aborted; tries++) {
      try {
        const stored = await api.chat(this.id, turn)
        if (turn.aborted) return
        this.#show(stored)
        if (stored.status !== 'running') return
        const refusal = await this.#stream(() => this.chat.resumeStream())
        if (refusal) throw refusal
      } catch (error) {
        if (turn.aborted) return
        const canRetry = error instanceof RequestError && error.isTemporary
        if (!canRetry || this.#state.phase !== 'open') return this.#fail(error)
        this.#update({ isReconnecting: true })
      }
      const delay = this.#outcome === 'broken' ? (retryDelaysMs[tries] ?? longestRetryDelayMs) : 100
      await new Promise((resolve) => setTimeout(resolve, delay))
    }
  }

  #show({ messages, title, workflow, status }: StoredChat): void {
    this.chat.messages = reconcile(this.chat.messages, messages as ChatMessage[])
    this.#update({
      phase: 'open',
      title,
      workflow: this.#state.workflow ?? workflow,
      isBusy: status === 'running',
      problem: this.#state.phase === 'open' ? this.#state.problem : undefined,
      isReconnecting: false,
    })
  }

  #fail(error: unknown): void {
    const isMissing = error instanceof RequestError && error.status === 404
    const otherwise = this.#state.phase === 'open' ? 'open' : 'failed'
    const phase = isMissing ? 'missing' : otherwise
    this.#update({ phase, isBusy: false, isReconnecting: false, problem: messageOf(error) })
  }

  #body(extra?: object): object {
    return { ...this.#extraBody, workflow: this.#state.workflow, ...extra }
  }

  #indexOf(messageId: string): number {
    const index = this.chat.messages.findIndex(({ id }) => id === messageId)
    if (index < 0) throw new Error('That message is no longer in this chat.')
    return index
  }

  #nextTurn(): AbortSignal {
    this.#turn.abort()
    this.#turn = new AbortController()
    return this.#turn.signal
  }

  #update(change: Partial<ConversationState>): void {
    this.#state = { ...this.#state, ...change }
    for (const listener of this.#listeners) listener()
  }
}
