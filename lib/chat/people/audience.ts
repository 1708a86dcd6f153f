import { isRecord } from '../../core/json.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { Gate } from '../../rag/indexing/access.ts'
import type { Access } from '../access.ts'
import { parseReport } from '../answering/run-report.ts'
import type { User } from '../caller.ts'

const fileLink = /\/api\/files\/(data\/[^\s"<>#?]+)/g

/**
 * Whether `user` could have got this conversation themselves: by its workflows, from all that its
 * runs read and all that it shows.
 */
export async function maySee(
  { runs }: Tables,
  access: Access,
  user: User | null,
  conversation: UIMessage[],
): Promise<boolean> {
  if (!access.restricts(user)) return true
  const origins = await runs.originsOf(
    conversation.flatMap(({ metadata }) => metadata?.runId ?? []),
  )
  if (!origins.every(({ workflow }) => access.mayUse(user, workflow))) return false
  const documents = new Set(origins.flatMap(({ report }) => parseReport(report).documents ?? []))
  for (const { parts } of conversation) collectDocuments(parts, documents)
  const gate = new Gate(access.documentsOf(user))
  return [...documents].every((path) => gate.admits(path))
}

/** Finds sources in parts of any type, a custom one or a document's own list included. */
function collectDocuments(value: unknown, found: Set<string>): void {
  if (typeof value === 'string') {
    for (const [, path = ''] of value.matchAll(fileLink)) found.add(decoded(path))
  } else if (Array.isArray(value)) {
    for (const item of value) collectDocuments(item, found)
  } else if (isRecord(value)) {
    for (const path of [value.filePath, value.file_path]) {
      if (typeof path === 'string') found.add(path)
    }
    collectDocuments(Object.values(value), found)
  }
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    return path
  }
}
