import {
  type Attachment,
  type ChatBody,
  estimateTokens,
  getContext,
  isToolFailure,
  openIndex,
  runEvent,
  toServerMessage,
} from 'flowhost'

/** The chat's uploads, newest first. Images reach a model with their own message. */
export function attachedFiles(messages: ChatBody['messages']): Attachment[] {
  const all = messages.flatMap((message) => toServerMessage(message).attachments)
  const files = all.filter(({ id, mediaType }) => id && !/^image\/(?!svg)/.test(mediaType))
  return [...new Map(files.reverse().map((file) => [file.id, file])).values()]
}

/** The files' text for a prompt. The model and the user are both told of what is missing from it. */
export async function readAttached(files: Attachment[], tokenLimit: number): Promise<string> {
  const tagged: string[] = []
  let room = tokenLimit
  for (const [index, file] of files.entries()) {
    const { text, missing } = await read(file, Math.max(1, room / (files.length - index)))
    room -= estimateTokens(text)
    const note = missing ? ` note="${missing}"` : ''
    tagged.push(`<file name=${JSON.stringify(file.filename)}${note}>\n${text}\n</file>\n\n`)
    if (!missing) continue
    const data = { title: file.filename, description: missing, status: 'error' as const }
    getContext().sendEvent(runEvent.with({ type: 'data-event', data }))
  }
  return tagged.reverse().join('')
}

async function read(
  { id }: Attachment,
  maxTokens: number,
): Promise<{ text: string; missing?: string }> {
  const result = await (await openIndex()).readTool({ maxTokens }).call({ file: id })
  if (isToolFailure(result)) return { text: '', missing: 'This file could not be read.' }
  const text = result.sourceNodes.map(({ node }) => node.text).join('\n')
  const isWhole = !result.content.startsWith('More follows')
  return isWhole ? { text } : { text, missing: 'Only the start of this file fits the model.' }
}
