import { mkdir, writeFile } from 'node:fs/promises'
import { basename } from 'node:path'
import mime from 'mime'
import { fileUrl, projectPath } from '../../core/project-folders.ts'
import { currentScope } from '../../core/scope.ts'
import type { FilePartData } from '../../protocol/parts.ts'

declare module '../../core/scope.ts' {
  interface Scope {
    /** Keeps a file with the run's chat, and gives its link. */
    keepFile?: (name: string, bytes: Uint8Array) => Promise<string>
  }
}

/**
 * Saves a file that belongs to the current chat: only the chat's owner can open it, and it is
 * deleted with the chat. Send the result with `fileEvent`. Outside a chat, it goes to `output/`.
 */
export async function saveChatFile(
  name: string,
  content: string | Uint8Array,
): Promise<FilePartData> {
  const filename = basename(name)
  const bytes = Buffer.from(content)
  const { keepFile = writeToOutput } = currentScope()
  const mediaType = mime.getType(filename) ?? 'application/octet-stream'
  return { filename, mediaType, url: await keepFile(filename, bytes) }
}

async function writeToOutput(name: string, bytes: Uint8Array): Promise<string> {
  await mkdir(projectPath('output'), { recursive: true })
  await writeFile(projectPath('output', name), bytes)
  return fileUrl('output', name)
}
