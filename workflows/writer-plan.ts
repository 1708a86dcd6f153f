import {
  type ChatBody,
  ChatMemoryBuffer,
  type ChatMessage,
  currentArtifacts,
  type IdentifiedArtifact,
  type LLM,
  type MessageContent,
  structuredOutput,
  toServerMessage,
} from 'flowhost'
import { z } from 'zod'
import { attachedFiles } from './attached-files.ts'
import { type Draft, draftOf, draftSchema } from './draft.ts'

export interface Plan {
  history: ChatMessage[]
  request: MessageContent
  /** Its text is the latest version, or empty for a new artifact. */
  draft: Draft
  /** The artifact that the draft is a version of. Default: the one with the draft's text. */
  artifactId?: string
  /** Whether so much changes that the draft is written anew, not patched. */
  rewrite?: boolean
}

const decisionSchema = draftSchema.omit({ text: true }).extend({
  action: z
    .enum(['create', 'revise', 'rewrite', 'reply'])
    .describe(
      '"revise" changes parts of an artifact, "rewrite" most of it, as to translate or shorten it. "reply" if nothing is to be written.',
    ),
  id: z.string().nullish().describe('The id of the artifact that the message is about, if any'),
})

type Decision = z.infer<typeof decisionSchema>

/** Decides which artifact the last message is about, and what is to be done with it. */
export async function planFor(
  llm: LLM,
  messages: ChatBody['messages'],
  { userInput: request, chatHistory }: { userInput: MessageContent; chatHistory?: ChatMessage[] },
): Promise<{ plan: Plan; isReply: boolean }> {
  const tokenLimit = llm.metadata.contextWindow / 8
  const history = new ChatMemoryBuffer({ chatHistory, tokenLimit }).getMessages()
  const canvas = currentArtifacts(messages)
  const selected = canvas.find((each) => each.artifact_id === selectionOf(messages)?.artifact_id)
  if (selected) {
    const plan = { history, request, draft: draftOf(selected), artifactId: selected.artifact_id }
    return { plan, isReply: false }
  }

  const isClear = (decision: Decision): boolean =>
    !['revise', 'rewrite'].includes(decision.action) || meantBy(decision, canvas).length <= 1
  const decision = await structuredOutput({
    llm,
    schema: decisionSchema.refine(isClear, 'give the id of the artifact to change'),
    messages: [
      { role: 'system', content: instructionsFor(canvas, messages) },
      ...history,
      { role: 'user', content: request },
    ],
  })
  const { action, type, language } = decision
  const meant = action === 'create' ? undefined : meantBy(decision, canvas).at(-1)
  const current = meant && draftOf(meant)
  const name = decision.name.trim() || current?.name || 'Untitled'
  const draft = { type, name, language, text: current?.text ?? '' }
  const rewrite = action === 'rewrite'
  return {
    plan: { history, request, draft, artifactId: meant?.artifact_id, rewrite },
    isReply: action === 'reply',
  }
}

export function selectionOf(
  messages: ChatBody['messages'],
): ReturnType<typeof toServerMessage>['selection'] {
  const last = messages.at(-1)
  return last && toServerMessage(last).selection
}

function instructionsFor(canvas: IdentifiedArtifact[], messages: ChatBody['messages']): string {
  const listed = canvas.map((artifact) => {
    const { text, ...about } = draftOf(artifact)
    return { id: artifact.artifact_id, ...about }
  })
  const files = attachedFiles(messages).map(({ filename }) => filename)
  return [
    "Decide what the user's last message asks you to do in the canvas.",
    "Keep an artifact's name unless they want another.",
    `The canvas holds, with the latest last: ${JSON.stringify(listed)}`,
    ...(files.length > 0
      ? [`You will be given these attached files: ${JSON.stringify(files)}`]
      : []),
  ].join(' ')
}

/** The artifacts that fit a decision best. Models leave out the id, and reword the name. */
function meantBy({ id, type, name }: Decision, canvas: IdentifiedArtifact[]): IdentifiedArtifact[] {
  const wordsOf = (text: string): string =>
    ` ${text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(' ')} `
  const words = wordsOf(name)
  const wordsOfName = (each: IdentifiedArtifact): string => wordsOf(draftOf(each).name)
  const tests: ((each: IdentifiedArtifact) => boolean)[] = [
    (each) => each.artifact_id === id,
    (each) => draftOf(each).name === id,
    (each) => wordsOfName(each) === words,
    (each) =>
      each.type === type &&
      (words.includes(wordsOfName(each)) || wordsOfName(each).includes(words)),
    (each) => each.type === type,
  ]
  return tests.map((test) => canvas.filter(test)).find((found) => found.length > 0) ?? []
}
