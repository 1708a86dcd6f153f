import {
  artifactEvent,
  createWorkflow,
  extractText,
  fileEvent,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  type NodeWithScore,
  startAgentEvent,
  stopAgentEvent,
  toSourceEvent,
  type Workflow,
  workflowEvent,
} from 'flowhost'
import { z } from 'zod'
import { type Digest, digestArtifact, fileNameFor, saveDigest } from './digest-document.ts'
import { retrieverOf, type SearchOptions } from './options.ts'
import type { SaveDigest } from './parts.ts'
import { count, say, withProgress } from './progress.ts'

interface State {
  digest: Digest
}

export interface SavePart {
  type: 'data-save_digest'
  id: string
  data: SaveDigest
}

const gathered = workflowEvent<Omit<Digest, 'filename'>>({ name: 'gathered' })
const saveAsked = humanInputEvent<SavePart>({ name: 'saveAsked' })
const saveAnswered = humanResponseEvent({
  name: 'saveAnswered',
  schema: z.object({ approved: z.boolean() }),
})
const saveApproved = workflowEvent<Digest>({ name: 'saveApproved' })
const outcomeShown = workflowEvent<SavePart>({ name: 'outcomeShown', streamOnly: true })

export const digestEvents = { gathered, saveAsked, saveAnswered, saveApproved }

/** Gathers passages on a topic, asks before saving, and saves them as a file of the chat. It needs no model. */
export function digest(options: SearchOptions = {}): Workflow {
  const retriever = retrieverOf(options, 6)
  const workflow = createWorkflow({ state: () => ({}) })

  workflow.step(
    'gather',
    { accepts: [startAgentEvent], emits: [gathered, stopAgentEvent] },
    async ({ data }) => {
      const topic = extractText(data.userInput).trim()
      const nodes = await withProgress(
        'Gather passages',
        () => retriever.retrieve(topic),
        (found) => `${count(found.length, 'passage')} in ${count(filesOf(found).length, 'file')}`,
      )
      if (nodes.length > 0) return gathered.with({ topic, nodes })
      return stopAgentEvent.with({
        result: 'I found no passage about that, so there is nothing to save.',
      })
    },
  )

  workflow.step('ask', { accepts: [gathered], emits: [saveAsked] }, ({ data }) => {
    const { state, sendEvent } = getContext<State>()
    // Named now, so that a save which is repeated after a crash writes the same file again.
    state.digest = { ...data, filename: fileNameFor(data.topic) }
    sendEvent(toSourceEvent(data.nodes))
    say(`I gathered ${count(data.nodes.length, 'passage')}. Shall I save the digest?`)
    return saveAsked.with({ ...savePart(state.digest, 'pending'), response: saveAnswered })
  })

  workflow.step(
    'decide',
    { accepts: [saveAnswered], emits: [saveApproved, stopAgentEvent] },
    ({ data: answer }) => {
      const { state, sendEvent } = getContext<State>()
      if (answer.data.approved) return saveApproved.with(state.digest)
      sendEvent(outcomeShown.with(savePart(state.digest, 'discarded')))
      return stopAgentEvent.with({ result: 'I did not save the digest.' })
    },
  )

  workflow.step('save', { accepts: [saveApproved], emits: [stopAgentEvent] }, async ({ data }) => {
    const { sendEvent } = getContext()
    const { filename } = data
    const file = await withProgress(
      'Save the digest',
      () => saveDigest(data),
      () => filename,
    )
    sendEvent(outcomeShown.with(savePart(data, 'saved')))
    sendEvent(artifactEvent.with({ type: 'data-artifact', data: digestArtifact(data) }))
    sendEvent(fileEvent.with({ type: 'data-file', data: file }))
    return stopAgentEvent.with({ result: `I saved the digest as \`${filename}\`.` })
  })

  return workflow
}

function savePart({ topic, filename, nodes }: Digest, status: SaveDigest['status']): SavePart {
  const data = { topic, filename, status, passages: nodes.length, files: filesOf(nodes) }
  return { type: 'data-save_digest', id: 'save-digest', data }
}

function filesOf(nodes: NodeWithScore[]): string[] {
  return [...new Set(nodes.map(({ node }) => String(node.metadata.file_name ?? node.sourceId)))]
}
