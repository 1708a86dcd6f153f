import type { UIMessage } from '../../../lib/protocol/message.ts'
import { Conversation } from '../conversation/conversation.ts'
import type { ChatMessage } from '../conversation/transport.ts'
import { t } from '../text/text.ts'

const refuse = (): Promise<never> => Promise.reject(new Error(t('A shared chat is read-only.')))

/** Someone else's messages. It refuses what a custom component in them may still try to send. */
export class SharedConversation extends Conversation {
  constructor(messages: UIMessage[]) {
    super()
    this.chat.messages = messages as ChatMessage[]
  }

  override send = refuse
  override edit = refuse
  override regenerate = refuse
}
