import { z } from 'zod'
import { nameOf, textOf, withText } from '../../protocol/artifact.ts'
import type { Artifact } from '../../protocol/parts.ts'
import { type Tool, tool, ToolError } from '../../tools/index.ts'
import { getContext } from '../../workflow/index.ts'
import { type MessageLike, ServerMessage } from '../authoring/server-message.ts'
import {
  currentArtifacts,
  type IdentifiedArtifact,
  newArtifactId,
  newestOf,
  showArtifact,
} from './current-artifacts.ts'
import { applyPatches } from './patch.ts'

export interface ArtifactToolsOptions {
  /** The chat body's `messages`. They hold the earlier artifacts and the user's edits to them. */
  messages: readonly MessageLike[]
}

export type ArtifactTools = [read: Tool, write: Tool, edit: Tool]

/** Lets an agent read, write and patch the documents and code in the canvas. */
export function artifactTools({ messages }: ArtifactToolsOptions): ArtifactTools {
  const canvas = new Canvas(messages)
  return [readTool(canvas), writeTool(canvas), editTool(canvas)]
}

/** The artifacts of the earlier messages, and over them those of the answer in progress. */
class Canvas {
  readonly #messages: readonly MessageLike[]
  /** In the run's store, to outlast a crash. A pause adds messages, which then hold them. */
  readonly #key: string

  constructor(messages: readonly MessageLike[]) {
    this.#messages = messages
    this.#key = `flowhost.artifacts:${messages.length}`
  }

  get all(): IdentifiedArtifact[] {
    return newestOf([...currentArtifacts(this.#messages), ...this.#written])
  }

  get selection(): ServerMessage['selection'] {
    const last = this.#messages.at(-1)
    return last && new ServerMessage(last).selection
  }

  get #written(): Artifact[] {
    return getContext().store.get(this.#key, [])
  }

  /** Models also pass a name for an id. */
  find(id: string): IdentifiedArtifact {
    const { all } = this
    const [named, another] = all.filter((each) => nameOf(each) === id)
    const found = all.find(({ artifact_id }) => artifact_id === id) ?? (!another && named)
    if (found) return found
    const ids = JSON.stringify(all.map(({ artifact_id }) => artifact_id))
    throw new ToolError(`No artifact has the id ${JSON.stringify(id)}. The ids are ${ids}.`)
  }

  save(artifact: Artifact): string {
    const version: Artifact = { ...artifact, created_at: Date.now(), write_state: 'done' }
    getContext().store.set(this.#key, newestOf([...this.#written, version]))
    showArtifact(version)
    return `The user now sees it in the canvas, so do not repeat it. Its id is ${JSON.stringify(version.artifact_id)}.`
  }
}

function readTool(canvas: Canvas): Tool {
  return tool({
    name: 'read_artifact',
    description:
      'Reads a document or code in the canvas. The user may have changed it by hand, so read it ' +
      'before you change it. With no id, it lists what the canvas holds.',
    parameters: z.object({ id: z.string().optional() }),
    execute({ id }) {
      const { selection } = canvas
      const describe = (artifact: IdentifiedArtifact): object => ({
        id: artifact.artifact_id,
        name: nameOf(artifact),
        ...(selection?.artifact_id === artifact.artifact_id && {
          selectedByUser: selection.text,
          selectionFollows: selection.before,
        }),
      })
      if (!id) return { artifacts: canvas.all.map(describe) }
      const artifact = canvas.find(id)
      // Not JSON, whose escapes a model would copy into its edits.
      return `${JSON.stringify(describe(artifact))}\n\n${textOf(artifact)}`
    },
  })
}

function writeTool(canvas: Canvas): Tool {
  return tool({
    name: 'write_artifact',
    description:
      'Puts a new document or code in the canvas or, given an id, replaces all the text of one. ' +
      'To change part of one, use edit_artifact.',
    parameters: z.object({
      id: z.string().optional().describe('Leave it out for a new artifact'),
      type: z.enum(['document', 'code']),
      name: z.string().min(1).describe("A document's title, or a file name for code"),
      language: z.string().optional().describe('Default: markdown. Or html, or that of the code.'),
      text: z.string().min(1),
    }),
    execute({ id, type, name, language: given, text }) {
      const earlier = id ? canvas.find(id) : undefined
      const language = given?.toLowerCase()
      const [code, document] = [
        earlier?.type === 'code' ? earlier.data : undefined,
        earlier?.type === 'document' ? earlier.data : undefined,
      ]
      const format = (language ?? document?.type) === 'html' ? 'html' : 'markdown'
      const artifact: Artifact =
        type === 'code'
          ? {
              type,
              created_at: 0,
              data: { file_name: name, language: language ?? code?.language ?? '', code: text },
            }
          : { type, created_at: 0, data: { ...document, title: name, type: format, content: text } }
      const artifact_id = earlier?.artifact_id ?? newArtifactId(artifact, canvas.all)
      return canvas.save({ ...artifact, artifact_id })
    },
  })
}

function editTool(canvas: Canvas): Tool {
  return tool({
    name: 'edit_artifact',
    description:
      'Changes parts of a document or code in the canvas, and leaves the rest as it is. Give all ' +
      'the edits in one call. To insert, find the words beside the place and repeat them in "replace".',
    parameters: z.object({
      id: z.string(),
      edits: z.array(
        z.object({
          find: z.string().min(1).describe('Copied exactly, and just long enough to be unique'),
          replace: z.string(),
          all: z.boolean().optional().describe('Replace every occurrence'),
        }),
      ),
      name: z.string().optional().describe('Only to rename it'),
    }),
    execute({ id, edits, name }) {
      const earlier = canvas.find(id)
      const before = textOf(earlier) ?? ''
      // Models write line breaks as "\n", whatever the file has.
      const fit = (text: string): string =>
        before.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text
      const text = applyPatches(
        before,
        edits.map(({ find, replace, all }) => ({ find: fit(find), replace: fit(replace), all })),
      )
      if (text === before && (!name || name === nameOf(earlier))) {
        throw new ToolError('These edits change nothing.')
      }
      return canvas.save(renamed(withText(earlier, text), name || nameOf(earlier)))
    },
  })
}

function renamed(artifact: Artifact, name: string): Artifact {
  return artifact.type === 'code'
    ? { ...artifact, data: { ...artifact.data, file_name: name } }
    : { ...artifact, data: { ...artifact.data, title: name } }
}
