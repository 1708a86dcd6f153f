import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { saveChatFile } from '../../chat/authoring/chat-file.ts'
import { getStoredFilePath } from '../../chat/authoring/stored-file.ts'
import { FlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { importOptionalPeer } from '../../core/optional-peer.ts'
import { currentScope } from '../../core/scope.ts'
import { warnOfUnknownOptions } from '../../core/unknown-options.ts'
import { type Tool, tool } from '../../tools/index.ts'

const encodings = { png: 'base64', jpeg: 'base64', pdf: 'base64', svg: 'utf8' } as const
type Format = keyof typeof encodings
type Display = Partial<Record<Format, string>>

/** What is used of `@e2b/code-interpreter`, which need not be installed to compile this. */
interface E2b {
  Sandbox: { create(options: { apiKey: string }): Promise<Sandbox> }
}

interface Sandbox {
  files: { write(path: string, content: ArrayBuffer): Promise<unknown> }
  runCode(code: string): Promise<{
    text?: string
    logs: InterpreterOutput['logs']
    error?: { name: string; value: string }
    results: Display[]
  }>
  kill(): Promise<unknown>
}

export interface InterpreterOutput {
  isError: boolean
  logs: { stdout: string[]; stderr: string[] }
  /** The value of the last expression, or the error that the code raised. */
  text?: string
  /** Charts and the like, saved as files of the chat. */
  extraResult: { type: string; filename: string; url: string }[]
}

/**
 * A tool that runs a model's Python in a new sandbox of E2B, a hosted service. The files of the
 * current chat are sent there too. It needs the package `@e2b/code-interpreter`.
 */
export function interpreter(options: {
  apiKey: string
}): Tool<{ code: string }, InterpreterOutput> {
  warnOfUnknownOptions('interpreter()', options, ['apiKey'])
  const { apiKey } = options
  if (!apiKey) throw new FlowhostError('invalid_option', 'interpreter() needs the apiKey of E2B.')
  const files = currentScope().uploadIds ?? []
  const aboutFiles = files.length > 0 ? ` The chat's files are there as: ${files.join(', ')}.` : ''
  return tool({
    name: 'interpreter',
    description: `Runs Python in a new notebook, and gives its output and links to its charts. Nothing is kept between calls.${aboutFiles}`,
    parameters: z.object({ code: z.string().describe('The whole program, as one cell') }),
    execute: ({ code }, { signal }) => runInSandbox(apiKey, code, signal),
  })
}

async function runInSandbox(
  apiKey: string,
  code: string,
  signal: AbortSignal,
): Promise<InterpreterOutput> {
  const { Sandbox } = await importOptionalPeer<E2b>('@e2b/code-interpreter', 'interpreter()')
  const sandbox = await Sandbox.create({ apiKey })
  // E2B bills a sandbox for as long as it runs.
  let stopping: Promise<unknown> | undefined
  const warn = (err: unknown): void => logger().warn({ err }, 'Could not stop a sandbox of E2B')
  const stop = (): Promise<unknown> => (stopping ??= sandbox.kill().catch(warn))
  signal.addEventListener('abort', stop)
  try {
    signal.throwIfAborted()
    for (const id of currentScope().uploadIds ?? []) {
      await sandbox.files.write(
        id,
        new Uint8Array(await readFile(getStoredFilePath({ id }))).buffer,
      )
    }
    const { text, logs, error, results } = await sandbox.runCode(code)
    return {
      isError: Boolean(error),
      logs,
      text: error ? `${error.name}: ${error.value}` : text,
      extraResult: (await Promise.all(results.map(saveDisplay))).flat(),
    }
  } finally {
    signal.removeEventListener('abort', stop)
    await stop()
  }
}

async function saveDisplay(display: Display): Promise<InterpreterOutput['extraResult']> {
  const type = (Object.keys(encodings) as Format[]).find((format) => display[format])
  if (!type) return []
  const bytes = Buffer.from(display[type]!, encodings[type])
  const name = `chart-${createHash('sha256').update(bytes).digest('hex').slice(0, 8)}.${type}`
  const { filename, url } = await saveChatFile(name, bytes)
  return [{ type, filename, url }]
}
