import { messageOf } from '../../../lib/core/error.ts'
import type { Upload } from '../../../lib/protocol/api.ts'
import type { MessagePart } from '../../../lib/protocol/message.ts'
import { isOutage } from '../api.ts'
import { onReconnect } from '../connection.ts'
import type { Conversation } from '../conversation/conversation.ts'
import { openQuestions, replyTo } from '../conversation/questions.ts'
import { randomId } from '../conversation/random-id.ts'
import { unconfirmedIn } from '../conversation/unconfirmed.ts'
import { keep, kept } from '../kept.ts'
import { sendFile } from '../send-file.ts'
import { type Attachment, isUnread, isUploading, refusalOf, toPart } from './attachment.ts'
import {
  afterReload,
  type Content,
  type DraftContent,
  emptyContent,
  joined,
  withoutSent,
  withSentBack,
} from './draft-content.ts'
import { readTypedReply } from './typed-reply.ts'

/**
 * Why a message that the person asked to send is still in the box. A `queued` one goes by itself,
 * after an upload or an answer. The others need a decision: a `file` could not be read, or the
 * message would cancel a `question`.
 */
export type Hold = 'queued' | 'file' | 'question'

export interface DraftState extends DraftContent {
  hold?: Hold
}

/** An upload that fails more often, while the server answers, is one that a proxy will never pass. */
const mostUploadTries = 3

const drafts = new WeakMap<Conversation, Draft>()

export function draftOf(conversation: Conversation): Draft {
  if (!drafts.has(conversation)) drafts.set(conversation, new Draft(conversation))
  return drafts.get(conversation)!
}

/** A chat's message box. It outlasts its view, and its content outlasts a reload. */
export class Draft {
  readonly #conversation: Conversation
  readonly #listeners = new Set<() => void>()
  readonly #uploads = new Map<string, AbortController>()
  /** The holds that the person has overruled for this message. */
  readonly #overruled = new Set<Hold>()
  #key: string
  #state: DraftState

  constructor(conversation: Conversation) {
    this.#conversation = conversation
    this.#key = this.#currentKey()
    this.#state = afterReload({ ...emptyContent, ...kept<DraftContent>(this.#key) })
    conversation.subscribe(() => this.#follow())
  }

  getState = (): DraftState => this.#state

  /** The listener also hears of every change to the conversation's state. */
  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  get hasContent(): boolean {
    const { text, attachments } = this.#state
    return text.trim() !== '' || attachments.some(({ problem }) => !problem)
  }

  get isOnItsWay(): boolean {
    const { hold, sent } = this.#state
    return hold === 'queued' || (sent !== undefined && !sent.isBackInBox)
  }

  /** For its turn, or for an upload. */
  get isWaiting(): boolean {
    return this.#state.hold === 'queued' || this.#state.attachments.some(isUploading)
  }

  /** The last message was refused, or needs a decision. */
  get wasHeldBack(): boolean {
    const { hold, sent } = this.#state
    return Boolean(hold ?? sent ?? unconfirmedIn(this.#conversation.id))
  }

  write(text: string): void {
    this.#revise({ text })
  }

  /** Each file is uploaded at once. */
  attach(files: Iterable<File>, maxBytes: number): void {
    for (const file of files) {
      const problem = refusalOf(file, maxBytes)
      const added = { key: randomId(), name: file.name, progress: 0, problem }
      this.#revise({ attachments: [...this.#state.attachments, added] })
      if (!problem) void this.#upload(added.key, file)
    }
  }

  remove({ key }: Attachment): void {
    this.#uploads.get(key)?.abort()
    this.#revise({ attachments: this.#state.attachments.filter((each) => each.key !== key) })
  }

  setEdit(messageId: string, edit: DraftContent['edits'][string] | undefined): void {
    const { [messageId]: _earlier, ...others } = this.#state.edits
    this.#update({ edits: edit ? { ...others, [messageId]: edit } : others })
  }

  /** Moves what is in the box to another chat's. */
  handTo(other: Draft): void {
    other.#revise(joined(other.#state, afterReload(this.#state)))
    this.#revise({ ...emptyContent, sent: undefined })
  }

  /** Sends the message, or says in `hold` why not yet. */
  submit(overruled?: Hold): void {
    if (overruled) this.#overruled.add(overruled)
    const { text, attachments, hold } = this.#state
    if (!this.hasContent) return this.#update({ hold: undefined })
    if (attachments.some(isUnread) && !this.#overruled.has('file'))
      return this.#update({ hold: 'file' })
    if (this.#mustWait()) return this.#update({ hold: 'queued' })

    const questions = openQuestions(this.#conversation.chat.messages)
    const typed = this.#overruled.has('question') ? undefined : readTypedReply(questions, text)
    if (!typed) {
      const words = text.trim() ? [{ type: 'text', text: text.trim() }] : []
      return void this.#send([...attachments.map(toPart), ...words], { text, attachments })
    }
    // What was queued was written before the question was seen.
    if (typed.isCertain && hold === undefined && attachments.length === 0) this.sendAsReply()
    else this.#update({ hold: 'question' })
  }

  /** Answers the open question with the text. Attachments stay for the next message. */
  sendAsReply(): void {
    const { text } = this.#state
    const { reply } = readTypedReply(openQuestions(this.#conversation.chat.messages), text) ?? {}
    if (reply) void this.#send([replyTo(reply.question, reply.data)], { text, attachments: [] })
  }

  async #send(parts: MessagePart[], content: Content): Promise<void> {
    const conversation = this.#conversation
    const attachments = this.#state.attachments.filter(
      (each) => !content.attachments.includes(each),
    )
    const sending = conversation.attempt(() => conversation.send(parts))
    const id = conversation.getState().isSending ? unconfirmedIn(conversation.id) : undefined
    this.#revise({ text: '', attachments, sent: { ...content, id } })
    if (await sending) this.#update({ sent: undefined })
    else this.#revise(withSentBack(this.#state))
  }

  async #upload(key: string, file: File, tries = 1): Promise<void> {
    const controller = new AbortController()
    this.#uploads.set(key, controller)
    const change = (to: Partial<Attachment>) => {
      const { attachments } = this.#state
      this.#update({
        attachments: attachments.map((each) => (each.key === key ? { ...each, ...to } : each)),
      })
    }
    change({ progress: 0, problem: undefined })
    try {
      const response = await sendFile('/api/files', file, {
        method: 'POST',
        field: 'file',
        signal: controller.signal,
        onProgress: (sent, total) => change({ progress: total ? sent / total : 0 }),
      })
      change({ upload: JSON.parse(response) as Upload })
    } catch (error) {
      change({ problem: messageOf(error) })
      if (!isOutage(error) || tries >= mostUploadTries) return
      const stop = onReconnect(() => {
        stop()
        if (!this.#state.attachments.some((each) => each.key === key)) return
        if (this.#state.hold === 'file') this.#revise({})
        void this.#upload(key, file, tries + 1)
      })
    } finally {
      this.#uploads.delete(key)
    }
  }

  #mustWait(): boolean {
    const { isBusy, phase } = this.#conversation.getState()
    return isBusy || phase === 'loading' || this.#state.attachments.some(isUploading)
  }

  #follow(): void {
    const { sent, edits, hold } = this.#state
    const { phase, isBusy, isSending } = this.#conversation.getState()
    const isShown = this.#conversation.chat.messages.some(({ id }) => id === sent?.id)
    if (sent?.isBackInBox && isShown && !isSending) return this.#update(withoutSent(this.#state))
    if (hold === 'question' && isBusy) return this.#update({ hold: undefined })
    if (phase !== 'missing') return this.#update({})
    // Their messages are gone, so the box is the only place left for them.
    const texts = [this.#state, ...Object.values(edits)].map(({ text }) => text)
    this.#update({ text: texts.filter(Boolean).join('\n'), edits: {} })
  }

  /** Any change to the message takes back the wish to send it. */
  #revise(change: Partial<DraftContent>): void {
    this.#overruled.clear()
    this.#update({ ...change, hold: undefined })
  }

  #update(change: Partial<DraftState>): void {
    this.#state = { ...this.#state, ...change }
    this.#save()
    for (const listener of [...this.#listeners]) listener()
    // Not at once, since the conversation may be in the middle of a change.
    const isDue = () => this.#state.hold === 'queued' && !this.#mustWait()
    if (isDue()) setTimeout(() => isDue() && this.submit())
  }

  #save(): void {
    const { hold: _hold, ...content } = this.#state
    const key = this.#currentKey()
    if (key !== this.#key) keep(this.#key, undefined)
    this.#key = key
    const isEmpty = JSON.stringify(content) === JSON.stringify(emptyContent)
    keep(key, isEmpty ? undefined : content)
  }

  /** A new chat's id counts only from its first send, so that a copied tab does not share it. */
  #currentKey(): string {
    const { id } = this.#conversation
    const isUntouched = this.#conversation.getState().phase === 'new' && !unconfirmedIn(id)
    return `draft.${isUntouched ? 'new' : id}`
  }
}
