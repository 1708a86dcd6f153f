import { createElement, type ReactElement } from 'react'
import {
  type ChatMessageContext,
  type ChatUI,
  type MarkdownProps,
  type PageUi,
  pageUiSlot,
  type QuestionState,
} from './chat-ui.ts'

export type { MessagePart, UIMessage } from '../protocol/message.ts'
export type {
  ChatMessageContext,
  ChatUI,
  MarkdownProps,
  OutgoingMessage,
  QuestionState,
  SendOptions,
} from './chat-ui.ts'

export type JSONValue =
  null | string | number | boolean | JSONValue[] | { [key: string]: JSONValue }

/** What a custom component is given: the `data` of each of its parts in the message, in order. */
export interface EventComponentProps<Data = JSONValue> {
  events: Data[]
}

/** The open chat, and the means to add to it. */
export function useChatUI(): ChatUI {
  return page().useChatUI()
}

/** The message that shows this component. */
export function useChatMessage(): ChatMessageContext {
  return page().useChatMessage()
}

/** The question that this component's own message asks. A reply can reach no other. */
export function useQuestion<Answer = unknown>(): QuestionState<Answer> {
  return page().useQuestion() as QuestionState<Answer>
}

/** Markdown as the page renders it: with tables, code, maths and citations, and HTML as text. */
export function Markdown(props: MarkdownProps): ReactElement {
  return createElement(page().Markdown, props)
}

function page(): PageUi {
  const { current } = pageUiSlot()
  if (!current) throw new Error('flowhost/ui works only in a custom component or a layout section.')
  return current
}
