// A send that seems to have failed may have been stored. The server takes a message whose id it
// knows as the same message, so a second try, even after a reload, uses the first one's id.
import type { MessagePart } from '../../../lib/protocol/message.ts'
import { keep, kept } from '../kept.ts'
import { randomId } from './random-id.ts'

interface Unconfirmed {
  chatId: string
  id: string
  /** The chat itself may not be on the server. */
  isFirst: boolean
  /** Its parent and its parts. */
  content: string
}

const all = (): Unconfirmed[] => kept('unconfirmed') ?? []
const others = (chatId: string): Unconfirmed[] => all().filter((each) => each.chatId !== chatId)

/** The id to send these parts with. It is the chat's unconfirmed message until `confirmSent`. */
export function messageIdFor(
  chatId: string,
  { parts, parentId, isFirst }: { parts: MessagePart[]; parentId?: string; isFirst: boolean },
): string {
  const content = JSON.stringify([parentId, parts])
  const last = all().find((each) => each.chatId === chatId)
  const id = last?.content === content ? last.id : randomId()
  keep('unconfirmed', [...others(chatId), { chatId, id, isFirst, content }])
  return id
}

export function confirmSent(chatId: string): void {
  keep('unconfirmed', others(chatId))
}

/** The id of the chat's last message, if the server has not been seen to hold it. */
export function unconfirmedIn(chatId: string): string | undefined {
  return all().find((each) => each.chatId === chatId)?.id
}

/** The ids of new chats whose first message is unconfirmed. */
export function unconfirmedChats(): string[] {
  return all().flatMap(({ chatId, isFirst }) => (isFirst ? chatId : []))
}
