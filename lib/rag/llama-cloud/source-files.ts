import { createHash, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, extname, join } from 'node:path'
import { logger } from '../../core/log.ts'
import { fileUrl, projectPath } from '../../core/project-folders.ts'
import type { RemoteIndex } from './catalog.ts'
import type { Session } from './client.ts'
import { cacheFolder } from './output-folder.ts'

const maxBytes = 200 * 1024 * 1024
const downloadTimeoutMs = 60_000

export interface SourceMetadata {
  file_name?: string
  file_path?: string
  url?: string
}

/**
 * The name of a passage's file and a link to a local copy. A failure is logged and costs only the
 * link, since the passage can still answer the question.
 */
export async function cacheSourceFile(
  session: Session,
  index: RemoteIndex,
  parsedFileId: string,
): Promise<SourceMetadata> {
  const { client, request } = session
  const project = { project_id: index.project_id }
  const metadata: SourceMetadata = {}
  try {
    const parsed = await client.beta.directories.files.get(
      parsedFileId,
      { ...project, directory_id: index.output_directory_id },
      request,
    )
    metadata.file_name = parsed.display_name

    // The indexed entry may hold the parser's output, so the upload of that name is preferred.
    const { items } = await client.beta.directories.files.list(
      index.source_directory_id,
      { ...project, display_name: parsed.display_name },
      request,
    )
    const [only, ...namesakes] = items
    const { file_id: fileId, updated_at: version } = only && namesakes.length === 0 ? only : parsed
    if (!fileId) return metadata

    const path = [...cacheFolder(), cacheName(parsed.display_name, `${fileId} ${version}`)].join(
      '/',
    )
    const target = projectPath('output', path)
    if (!existsSync(target)) {
      const { url } = await client.files.content(fileId, project, request)
      await download(url, target, request.signal)
    }
    return { ...metadata, file_path: `output/${path}`, url: fileUrl('output', path) }
  } catch (error) {
    request.signal?.throwIfAborted()
    logger().warn(
      { err: error, file: metadata.file_name },
      'A LlamaCloud source could not be cached',
    )
    return metadata
  }
}

/** The remote name is untrusted. The hash keeps apart namesakes, and versions of one file. */
function cacheName(name: string, identity: string): string {
  const extension = /^\.[a-z\d]{1,10}$/i.test(extname(name)) ? extname(name) : ''
  const words = name.slice(0, name.length - extension.length).match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  const stem = [...words.join('-')].slice(0, 40).join('') || 'file'
  const hash = createHash('sha256').update(identity).digest('hex').slice(0, 16)
  return `${stem}-${hash}${extension.toLowerCase()}`
}

/** The URL is presigned and belongs to another host, so it must not be sent our key. */
async function download(url: string, target: string, signal?: AbortSignal): Promise<void> {
  const timeout = AbortSignal.timeout(downloadTimeoutMs)
  const response = await fetch(url, {
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  })
  if (!response.ok || !response.body) {
    await response.body?.cancel()
    throw new Error(`The download answered ${response.status}.`)
  }
  await mkdir(dirname(target), { recursive: true })
  // Hidden files are not served, so nobody is ever given half a file.
  const partial = join(dirname(target), `.${randomUUID()}`)
  try {
    await writeFile(partial, withinLimit(response.body))
    await rename(partial, target)
  } finally {
    await rm(partial, { force: true })
  }
}

async function* withinLimit(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0
  for await (const chunk of body) {
    size += chunk.length
    if (size > maxBytes) throw new Error(`The file is larger than ${maxBytes} bytes.`)
    yield chunk
  }
}
