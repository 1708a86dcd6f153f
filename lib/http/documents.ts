import { z } from 'zod'
import { toSourceNode } from '../chat/authoring/sources.ts'
import { withScope } from '../core/scope.ts'
import { settlesWithin } from '../core/settles-within.ts'
import { fileLimits } from '../documents/file-limits.ts'
import { type DocumentList, documentQuerySchema, type LibraryDocument } from '../protocol/people.ts'
import { indexingFailure, listDocuments, syncDocuments } from '../rag/indexing/app-index.ts'
import { removeDocument, writeDocument } from '../rag/indexing/document-files.ts'
import { openIndex } from '../rag/indexing/open-index.ts'
import { foldPath } from '../rag/stores/condition.ts'
import { bodyChunks, readQuery } from './read-body.ts'
import { toRefusal } from './refusal.ts'
import { forAdmins, type Routes } from './resource.ts'

/** A small change is searchable when its response arrives. A large one goes on as `reading`. */
const syncWaitMs = 5000

export const searchQuerySchema = z.object({ q: z.string().trim().min(1).max(6000) })

export function documentRoutes(): Routes {
  return {
    '/api/documents': {
      async GET(call) {
        const query = readQuery(call, documentQuerySchema)
        return Response.json(pageOf(await documents(), query))
      },
    },

    '/api/documents/*': {
      PUT: forAdmins(async (call) => {
        const { '*': path = '' } = call.params
        const replace = call.request.headers.get('if-none-match') !== '*'
        await writeDocument(path, bodyChunks(call, fileLimits().fileBytes), { replace })
        const synced = syncDocuments()
        const reading: LibraryDocument = { path, status: 'reading', warnings: [] }
        if (call.url.searchParams.has('later')) return Response.json(reading)
        await settlesWithin(syncWaitMs, synced)
        // An admin learns what became of their own file, also in a folder that is closed to them.
        const all = await withScope({ mayRead: undefined }, documents)
        return Response.json(all.find((document) => document.path === path) ?? reading)
      }),

      DELETE: forAdmins(async ({ params }) => {
        await removeDocument(params['*'] ?? '')
        await settlesWithin(syncWaitMs, syncDocuments())
        return new Response(null, { status: 204 })
      }),
    },

    '/api/admin/search': {
      GET: forAdmins(async (call) => {
        const { q } = readQuery(call, searchQuerySchema)
        const index = await openIndex()
        return Response.json({ nodes: (await index.asRetriever().retrieve(q)).map(toSourceNode) })
      }),
    },
  }
}

/** While indexing fails, a file would otherwise seem to be read for ever. */
async function documents(): Promise<LibraryDocument[]> {
  const all = await listDocuments()
  const failure = indexingFailure()
  if (!failure) return all
  const { code = 'indexing_failed', message = "Indexing failed. The server's log has the cause." } =
    toRefusal(failure.error) ?? {}
  return all.map((each) => (each.status === 'reading' ? { ...each, code, reason: message } : each))
}

function pageOf(
  all: LibraryDocument[],
  { q = '', status, cursor = '', limit }: z.output<typeof documentQuerySchema>,
): DocumentList {
  const counts = { indexed: 0, reading: 0, skipped: 0 }
  for (const document of all) counts[document.status]++
  const wanted = foldPath(q)
  const rest = all
    .filter(({ path }) => path > cursor && foldPath(path).includes(wanted))
    .filter((document) => status === undefined || document.status === status)
  const nextCursor = rest.length > limit ? rest[limit - 1]!.path : null
  return { documents: rest.slice(0, limit), counts, nextCursor }
}
