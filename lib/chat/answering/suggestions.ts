import type { LLM } from '../../llm/types.ts'
import { withoutCitations } from '../../protocol/citation.ts'
import { getMessageTextContent, type MessageLike } from '../authoring/server-message.ts'

const defaultPrompt = `Here is the end of a conversation between a user and an assistant.

<conversation>
{conversation}
</conversation>

Write three short questions that the user is likely to ask next, in the user's language and voice.
Put each on a line of its own, and write nothing else.`

const maxQuestions = 3
const maxQuestionLength = 200
const recentMessages = 6
const charactersPerMessage = 2000

export async function suggestQuestions(
  llm: LLM,
  conversation: MessageLike[],
  signal: AbortSignal,
): Promise<string[]> {
  const transcript = conversation.slice(-recentMessages).map((message) => {
    const text = withoutCitations(getMessageTextContent(message))
    return `${message.role}: ${text.slice(0, charactersPerMessage).toWellFormed()}`
  })
  const template = process.env.NEXT_QUESTION_PROMPT || defaultPrompt
  const content = template.replaceAll('{conversation}', () => transcript.join('\n'))
  const { message } = await llm.chat({ messages: [{ role: 'user', content }], signal })
  return parseQuestions(getMessageTextContent(message))
}

/** Models answer with lists, fences or JSON, whatever they were asked for. */
function parseQuestions(reply: string): string[] {
  const body = (/```\w*\n([^]*?)```/.exec(reply)?.[1] ?? reply).trim()
  const lines = (parseList(body) ?? body.split('\n'))
    .filter((line) => line.length <= maxQuestionLength)
    .map((line) => line.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, '').trim())
    .map((line) => line.replace(/^(["“]|\*\*)(.*)(["”]|\*\*)$/, '$2'))
    .filter((line) => line && !line.endsWith(':'))
  return [...new Set(lines)].slice(0, maxQuestions)
}

function parseList(text: string): string[] | undefined {
  try {
    const list: unknown = JSON.parse(text)
    return Array.isArray(list) ? list.filter((item) => typeof item === 'string') : []
  } catch {
    return undefined
  }
}
