import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { ZodType } from 'zod'
import { FlowhostError } from '../core/error.ts'
import { projectRoot } from '../core/project-folders.ts'
import { extractText } from '../llm/index.ts'
import { isZodSchema, jsonSchemaOf } from '../llm/structured/json-schema.ts'
import { requireLlm } from '../llm/settings.ts'
import type { ChatMessage, ModelSource } from '../llm/types.ts'
import type { CodeProblem } from '../protocol/components.ts'
import { bundleComponent } from './bundle-component.ts'
import { primitiveNames, primitivePath } from './module-resolution.ts'
import { describeProblems } from './problems.ts'

const filename = 'component.jsx'

export interface GenerateComponentOptions {
  /** How often the model is asked before giving up. Default: 3. */
  maxAttempts?: number
  /** What else the model should know, such as "show the stages as a timeline". */
  instructions?: string
  signal?: AbortSignal
}

/**
 * Has a model write a custom component for events that fit `schema`, a zod or JSON Schema, and
 * gives its JSX. The code is compiled but never run, and the model gets its errors to correct.
 *
 * @example
 * await writeFile('components/progress.jsx', await generateEventComponent(progressSchema, llm))
 */
export async function generateEventComponent(
  schema: ZodType | object,
  llm?: ModelSource,
  { maxAttempts = 3, instructions, signal }: GenerateComponentOptions = {},
): Promise<string> {
  if (!Number.isInteger(maxAttempts) || maxAttempts < 1) {
    throw new FlowhostError('invalid_option', '"maxAttempts" must be a whole number, 1 or more.')
  }
  const request = `The JSON Schema of one event:\n${describeSchema(schema)}\n\n${instructions ?? ''}`
  const model = requireLlm(llm)
  const messages: ChatMessage[] = [
    { role: 'system', content: await briefing() },
    { role: 'user', content: request.trim() },
  ]

  const path = resolve(/* turbopackIgnore: true */ projectRoot(), filename)
  let errors = ''
  for (let attempt = 0; attempt < maxAttempts; attempt++) {
    const { message } = await model.chat({ messages: [...messages], signal })
    const reply = extractText(message.content)
    const content = codeIn(reply)
    const bundle = await bundleComponent(path, { content })
    if (!('problems' in bundle)) return content

    errors = describeProblems(bundle.problems.map(withoutForeignCode))
    messages.push(
      { role: 'assistant', content: reply },
      {
        role: 'user',
        content: `That does not compile:\n${errors}\n\nSend the whole corrected file.`,
      },
    )
  }
  throw new FlowhostError(
    'component_not_generated',
    `The model's component did not compile after ${maxAttempts} attempt(s). Try a stronger model. The last errors:\n${errors}`,
  )
}

/** The model chooses what is imported, so nothing of another file may be quoted to it. */
function withoutForeignCode(problem: CodeProblem): CodeProblem {
  return problem.file === filename ? problem : { message: 'An imported file does not compile.' }
}

function describeSchema(schema: ZodType | object): string {
  if (typeof schema !== 'object' || schema === null) {
    throw new FlowhostError(
      'invalid_schema',
      'generateEventComponent needs a zod schema or a JSON Schema as its first argument.',
    )
  }
  return JSON.stringify(isZodSchema(schema) ? jsonSchemaOf(schema) : schema, null, 2)
}

/** The fenced block that holds the component, or the whole reply if there is none. */
function codeIn(reply: string): string {
  const blocks = [...reply.matchAll(/^ {0,3}(`{3,})[^\n`]*\n([\s\S]*?)^ {0,3}\1`*\s*$/gm)].map(
    (match) => match[2] ?? '',
  )
  const code = blocks.findLast((block) => /\bexport\s+default\b/.test(block)) ?? blocks[0] ?? reply
  return `${code.trim()}\n`
}

async function briefing(): Promise<string> {
  const primitives = await Promise.all(
    primitiveNames().map(async (name) => {
      const source = await readFile(primitivePath(name), 'utf8')
      const exported = source.match(/(?<=^export (?:function|const) )[A-Z]\w*/gm) ?? []
      return `  - @/components/ui/${name}: ${exported.join(', ')}`
    }),
  )
  return `You write one React component that shows a workflow's events inside a chat message.

Reply with a single fenced block of JSX, without TypeScript, whose default export is:
  export default function Component({ events }) { … }

"events" holds every event so far, oldest first, and grows while the answer streams. Combine them into one view: show the latest state of things that progress, and a list of things that accumulate. Allow for an empty array and for missing fields.

Style it with Tailwind classes, written out in full. Use the theme's colours (bg-card, bg-muted, text-muted-foreground, text-primary, text-destructive, border-border), so that dark mode works. Keep it calm and compact, fit a width of 320 px, and label controls for screen readers. Make no network requests.

Import only from:
  - react
  - lucide-react
  - flowhost/ui: Markdown (<Markdown content={text} />), useChatUI (gives sendMessage({ text }))
  - @/lib/utils: cn
${primitives.join('\n')}`
}
