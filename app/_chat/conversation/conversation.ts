import { Chat } from '@ai-sdk/react'
import { messageOf } from '../../../lib/core/error.ts'
import type { Chat as StoredChat } from '../../../lib/protocol/api.ts'
import type { ArtifactEdit } from '../../../lib/protocol/artifact-edit.ts'
import type { MessagePart } from '../../../lib/protocol/message.ts'
import { isPart } from '../../../lib/protocol/part-types.ts'
import { api, isOutage, RequestError } from '../api.ts'
import { t } from '../text/text.ts'
import type { StreamOutcome } from './answer-stream.ts'
import { type ConversationState, initialState } from './conversation-state.ts'
import { humanResponseOf, reconcile } from './message-content.ts'
import { randomId } from './random-id.ts'
import { type ChatMessage, createTransport } from './transport.ts'
import { confirmSent, messageIdFor, unconfirmedIn } from './unconfirmed.ts'

export type { ConversationState }

const retryDelaysMs = [0, 250, 500, 1000, 2000]
const longestRetryDelayMs = 4000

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

  /** Of the stored chat, while the messages are exactly its own. */
  #revision?: number
  /** What `problem` tells of. */
  #failure: unknown

  /** Without an id, this is a new chat, which may have tried to reach the server as `newId`. */
  constructor(id?: string, workflow?: string, newId = randomId()) {
    this.id = id ?? newId
    this.#state = { ...initialState, phase: id === undefined ? 'new' : 'loading', workflow }
    const transport = createTransport({
      onOpen: () => {
        if (this.#state.isSending) confirmSent(this.id)
        this.#onAccepted?.()
        this.#update({ phase: 'open', isSending: false, isReconnecting: false })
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

  /** Catches up with the server, and follows an answer that is being written. It never fails. */
  async refresh(): Promise<void> {
    // The end of an answer loads the chat in any case.
    if (!this.#state.isBusy) await this.#follow(this.#nextTurn())
  }

  /** Stops listening until the next `refresh`. The run goes on without the page. */
  close(): void {
    this.#turn.abort()
    void this.chat.stop()
    this.#update({ isBusy: false, isSending: false, isReconnecting: false })
  }

  /**
   * Resolves once the server has taken the message, and rejects if it refuses. The message follows
   * the last one on screen, unless it is a reply, which follows its question.
   */
  send(parts: MessagePart[], body?: object): Promise<void> {
    const isReply = parts.some((part) => isPart(part, 'human_response'))
    const isShown = this.#state.phase === 'open' && !isReply
    const parentId = isShown ? this.chat.messages.at(-1)?.id : undefined
    return this.#submit(this.chat.messages, parts, { parentId, ...body })
  }

  /** Starts a new branch in which the message has these parts. */
  async edit(messageId: string, parts: MessagePart[]): Promise<void> {
    const parentId = await this.#parentOf(messageId)
    return this.#submit(this.chat.messages.slice(0, this.#indexOf(messageId)), parts, { parentId })
  }

  /**
   * Asks again what led to this answer. That is the last question, since a reply cannot be used
   * twice, unless the answer's run can go on from that reply.
   */
  async regenerate(messageId: string): Promise<void> {
    const before = this.chat.messages.slice(0, this.#indexOf(messageId) + 1)
    const { resumable, late, runId = '' } = before.at(-1)?.metadata ?? {}
    // The outcome of a wait answers no message that could be sent again.
    if (late) return api.retryRun(runId).then(() => void this.refresh())
    const { id = '' } =
      before.findLast((each) => each.role === 'user' && (resumable || !humanResponseOf(each))) ?? {}
    const body = this.#body({ parentId: await this.#parentOf(id) })
    return this.#request(() => this.chat.regenerate({ messageId: id, body }))
  }

  async selectBranch(messageId: string): Promise<void> {
    const stored = await api.changeChat(this.id, { branch: messageId })
    if (this.#state.isBusy) return
    this.#nextTurn()
    this.#show(stored)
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
      this.#failure = error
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

  #submit(before: ChatMessage[], parts: MessagePart[], body: object): Promise<void> {
    return this.#request(() => {
      const isFirst = this.#state.phase === 'new'
      const id = messageIdFor(this.id, { parts, parentId: before.at(-1)?.id, isFirst })
      this.chat.messages = before
      const message = { id, parts: parts as ChatMessage['parts'] }
      return this.chat.sendMessage(message, { body: this.#body(body) })
    })
  }

  async #request(start: () => Promise<void>): Promise<void> {
    if (this.#state.isBusy) throw new Error(t('Wait for the answer to finish, or stop it first.'))
    if (this.#state.phase === 'missing') throw chatDeleted()
    const turn = this.#nextTurn()
    const shown = this.chat.messages
    this.#accepted = new Promise<void>((resolve, reject) => {
      this.#onAccepted = resolve
      this.#stream(start)
        .then((refusal) => refusal && !turn.aborted && this.#findOut(refusal, shown, turn))
        .then(() => {
          resolve()
          void this.#follow(turn)
        }, reject)
    })
    this.#update({ isBusy: true, isSending: true, problem: undefined })
    return this.#accepted
  }

  /** Throws the refusal, unless the message is stored and only the response was lost. */
  async #findOut(refusal: unknown, shown: ChatMessage[], turn: AbortSignal): Promise<void> {
    const stored = await this.#load(turn).catch((error) => void this.#noteIfMissing(error))
    if (stored && this.#holdsUnconfirmed(stored)) return this.#show(stored)
    this.chat.messages = shown
    this.#update({ isBusy: false, isSending: false })
    // Another tab may have moved the chat on.
    if (stored) void this.#follow(turn)
    throw this.#state.phase === 'missing' ? chatDeleted() : refusal
  }

  /** Reads one stream to its end. Resolves to the error if it could not be opened. */
  async #stream(start: () => Promise<void>): Promise<unknown> {
    this.#outcome = 'broken'
    this.#revision = undefined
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

  /** Gives nothing if the page has the chat as it is, or the server has none yet. */
  async #load(turn: AbortSignal): Promise<StoredChat | undefined> {
    if (this.#state.phase === 'new') {
      const { chats = [] } = unconfirmedIn(this.id) ? await api.chats({}, turn) : {}
      if (!chats.some(({ id }) => id === this.id)) return undefined
    }
    return api.changedChat(this.id, this.#revision, turn)
  }

  async #follow(turn: AbortSignal): Promise<void> {
    for (let tries = 0; !turn.aborted; tries++) {
      try {
        const stored = await this.#load(turn)
        if (turn.aborted) return
        if (stored) this.#show(stored)
        if (isOutage(this.#failure)) this.#endOutage()
        if (stored?.status !== 'running') return
        const refusal = await this.#stream(() => this.chat.resumeStream())
        if (refusal) throw refusal
      } catch (error) {
        if (turn.aborted) return
        const canRetry = error instanceof RequestError && error.isTemporary
        if (!canRetry || !this.#state.isBusy) return this.#giveUp(error)
        this.#update({ isReconnecting: true })
      }
      const delay = this.#outcome === 'broken' ? (retryDelaysMs[tries] ?? longestRetryDelayMs) : 100
      await new Promise((resolve) => setTimeout(resolve, delay))
    }
  }

  #show(stored: StoredChat): void {
    const { messages, title, workflow, status, waits, revision } = stored
    const hasArrived = this.#holdsUnconfirmed(stored)
    if (hasArrived || this.#state.phase === 'new') confirmSent(this.id)
    const isSettled = hasArrived || this.#state.phase !== 'open'
    if (isSettled) this.#failure = undefined
    this.chat.messages = reconcile(this.chat.messages, messages as ChatMessage[])
    this.#revision = status === 'running' ? undefined : revision
    this.#update({
      phase: 'open',
      title,
      workflow: this.#state.workflow ?? workflow,
      waits,
      problem: isSettled ? undefined : this.#state.problem,
      isBusy: status === 'running',
      isSending: false,
      isReconnecting: false,
    })
  }

  #holdsUnconfirmed({ messages }: StoredChat): boolean {
    const unconfirmed = unconfirmedIn(this.id)
    return messages.some(({ id }) => id === unconfirmed)
  }

  /** A check for news that fails is no news, so it is told only if something is then missing. */
  #giveUp(error: unknown): void {
    const { phase, isBusy } = this.#state
    this.#update({ isBusy: false, isReconnecting: false })
    if (this.#noteIfMissing(error) || !(isBusy || phase === 'loading' || phase === 'failed')) return
    this.#failure = error
    this.#update({ phase: isBusy ? phase : 'failed', problem: messageOf(error) })
  }

  #noteIfMissing(error: unknown): boolean {
    const isMissing = error instanceof RequestError && error.status === 404
    if (isMissing) this.#update({ phase: 'missing', waits: [] })
    return isMissing
  }

  #endOutage(): void {
    this.#failure = undefined
    const isUnsent = this.#state.problem && unconfirmedIn(this.id)
    this.#update({ problem: isUnsent ? t('Your message was not sent. Try again.') : undefined })
  }

  /** A message with no parent would bring a deleted chat back, so the server is asked first. */
  async #parentOf(messageId: string): Promise<string | null> {
    const parent = this.chat.messages[this.#indexOf(messageId) - 1]
    if (parent) return parent.id
    await api.changedChat(this.id, this.#revision).catch((error: unknown) => {
      throw this.#noteIfMissing(error) ? chatDeleted() : error
    })
    return null
  }

  #body(extra?: object): object {
    return { ...this.#extraBody, workflow: this.#state.workflow, ...extra }
  }

  #indexOf(messageId: string): number {
    const index = this.chat.messages.findIndex(({ id }) => id === messageId)
    if (index < 0) throw new Error(t('That message is no longer in this chat.'))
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

function chatDeleted(): Error {
  return new Error(t('This chat has been deleted, so your message was not sent.'))
}
