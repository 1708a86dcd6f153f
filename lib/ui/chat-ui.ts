import type { ComponentType } from 'react'
import { globalSlot } from '../core/global-slot.ts'
import type { MessagePart, UIMessage } from '../protocol/message.ts'
import type { SourceNode } from '../protocol/parts.ts'

/** Text, or a message as `useChat` takes it. It is always sent as the user. */
export type OutgoingMessage =
  | string
  | {
      text?: string
      parts?: MessagePart[]
      /** The AI SDK 4 name for `text`. */
      content?: string
      /** The AI SDK 4 form of `data-*` parts. */
      annotations?: { type: string; data: unknown }[]
      id?: string
      role?: string
    }

export interface SendOptions {
  /** Added to the request, where the workflow's factory finds it in `chatBody`. */
  body?: object
}

export interface ChatUI {
  chatId: string
  messages: UIMessage[]
  status: 'ready' | 'submitted' | 'streaming' | 'error'
  /** An answer is on its way, so nothing can be sent. */
  isLoading: boolean
  /** The server's title, the address of its logo, and its default chat model. */
  config: { title: string; logo?: string; model: string | null }
  /** The page's language, for `Intl`. */
  locale: string
  /** Translates a text that the page's catalogue or `uiConfig.strings` holds, and fills in `{name}`. */
  t(english: string, values?: Record<string, string | number>): string
  /** `plural(3, '{count} file', '{count} files')` */
  plural(
    count: number,
    one: string,
    other: string,
    values?: Record<string, string | number>,
  ): string
  /** Resolves to whether the server took the message. If it did not, the page shows why. */
  sendMessage(message: OutgoingMessage, options?: SendOptions): Promise<boolean>
  /** The AI SDK 4 name for `sendMessage`. */
  append(message: OutgoingMessage, options?: SendOptions): Promise<boolean>
  stop(): Promise<void>
  /** Asks again for the last answer, or for the one with `messageId`. */
  regenerate(options?: { messageId?: string }): Promise<boolean>
}

export interface ChatMessageContext {
  /** The message that the component is part of. A layout section has none. */
  message: UIMessage | undefined
  isLast: boolean
}

/** A workflow's question, as the component that shows it sees it. */
export interface QuestionState<Answer = unknown> {
  /** It waits for a reply. */
  open: boolean
  /** The reply, once there is one. A question whose run ended first has none, and is not open. */
  answer: Answer | undefined
  /** Resolves to whether the server took the reply. If it did not, the page shows why. */
  reply(data: Answer): Promise<boolean>
}

export interface MarkdownProps {
  content: string
  /** What `[citation:id]` may refer to, besides the chat's own sources. */
  sources?: (Partial<SourceNode> & { id: string })[]
  className?: string
}

/** What the page does for `flowhost/ui`. */
export interface PageUi {
  useChatUI(): ChatUI
  useChatMessage(): ChatMessageContext
  useQuestion(): QuestionState
  Markdown: ComponentType<MarkdownProps>
}

/** The page and each compiled component hold their own copy of this module, and meet here. */
export function pageUiSlot(): { current?: PageUi } {
  return globalSlot('page-ui', () => ({}))
}
