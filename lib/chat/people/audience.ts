import { isRecord } from '../../core/json.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { mayRead } from '../../rag/indexing/app-index.ts'
import type { Access } from '../access.ts'
import type { User } from '../caller.ts'

const fileLink = /\/api\/files\/data\/([^\s"'<>)#?]+)/g

/** Whether `user` could have got these messages themselves: from their sources, by their workflows. */
export async function maySee(
  { runs }: Tables,
  access: Access,
  user: User | null,
  messages: Pick<UIMessage, 'parts' | 'metadata'>[],
): Promise<boolean> {
  const rules = access.documentsOf(user)
  const documents = new Set<string>()
  for (const { parts } of messages) collectDocuments(parts, documents)
  if (![...documents].every((path) => mayRead(rules, path))) return false
  const workflows = await runs.workflowsOf(
    messages.flatMap(({ metadata }) => metadata?.runId ?? []),
  )
  return workflows.every((workflow) => access.mayUse(user, workflow))
}

/** Finds sources in parts of any type, a custom one or a document's own list included. */
function collectDocuments(value: unknown, found: Set<string>): void {
  if (typeof value === 'string') {
    for (const [, path = ''] of value.matchAll(fileLink)) found.add(decoded(path))
  } else if (Array.isArray(value)) {
    for (const item of value) collectDocuments(item, found)
  } else if (isRecord(value)) {
    for (const path of [value.filePath, value.file_path]) {
      if (typeof path === 'string' && /^data\//i.test(path)) found.add(path.slice('data/'.length))
    }
    collectDocuments(Object.values(value), found)
  }
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path).replaceAll('\0', '')
  } catch {
    return path
  }
}
