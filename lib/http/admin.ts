import contentDisposition from 'content-disposition'
import type { z } from 'zod'
import type { ChatService } from '../chat/chat-service.ts'
import type { Page, Rows } from '../chat/people/oversight.ts'
import {
  feedbackQuerySchema,
  type RatedAnswer,
  runQuerySchema,
  type testCaseSchema,
  usageQuerySchema,
} from '../protocol/people.ts'
import { csvLines } from './csv.ts'
import { readQuery } from './read-body.ts'
import { Refusal } from './refusal.ts'
import { type Call, forAdmins, type Routes } from './resource.ts'

type List<Row> = (page: Page) => Promise<Rows<Row>>

const columns = {
  usage:
    'day user userName workflow model questions answers failures workMs inputTokens outputTokens unknownCalls',
  runs: 'id user userName workflow origin status errorCode createdAt updatedAt',
  feedback: 'ratedAt user userName workflow rating comment question answer sources withheld',
}

export function adminRoutes({ oversight, feedback }: ChatService): Routes {
  return {
    '/api/admin/usage': {
      GET: forAdmins(async (call) => {
        const query = readQuery(call, usageQuerySchema)
        const rows = await oversight.usage(query)
        return query.format === 'csv' ? csv(call, 'usage', [rows]) : Response.json({ rows })
      }),
    },

    '/api/admin/runs': {
      GET: forAdmins((call) => {
        const query = readQuery(call, runQuerySchema)
        const only = query.status ?? query.kind
        const list = (page: Page) => oversight.runs(only ? [only] : ['failed', 'background'], page)
        return query.format === 'csv'
          ? csv(call, 'runs', allOf(list))
          : onePage('runs', list, query)
      }),
    },

    '/api/admin/feedback': {
      GET: forAdmins((call) => {
        const query = readQuery(call, feedbackQuerySchema)
        const list = (page: Page) => feedback.list(call.caller, page)
        if (query.format === 'json') return onePage('feedback', list, query)
        if (query.format === 'csv') return csv(call, 'feedback', allOf(list))
        return download(call, 'cases.jsonl', 'application/jsonl', caseLines(allOf(list)))
      }),
    },
  }
}

async function onePage<Row>(
  name: string,
  list: List<Row>,
  { cursor = '0', limit }: { cursor?: string; limit: number },
): Promise<Response> {
  if (!/^\d{1,9}$/.test(cursor)) {
    const message = 'Pass the "nextCursor" of the page before as "cursor".'
    throw new Refusal(400, 'invalid_request', message)
  }
  const offset = Number(cursor)
  const { rows, hasMore } = await list({ offset, limit })
  return Response.json({ [name]: rows, nextCursor: hasMore ? String(offset + limit) : null })
}

async function* allOf<Row>(list: List<Row>, limit = 1000): AsyncGenerator<Row[]> {
  for (let offset = 0; ; offset += limit) {
    const { rows, hasMore } = await list({ offset, limit })
    yield rows
    if (!hasMore) return
  }
}

async function* caseLines(pages: AsyncIterable<RatedAnswer[]>): AsyncGenerator<string> {
  for await (const rows of pages) {
    for (const rated of rows) if (rated.question) yield `${JSON.stringify(toCase(rated))}\n`
  }
}

/** A good answer becomes what is expected. For a bad one, a person has to write that in. */
function toCase(rated: RatedAnswer): Partial<z.input<typeof testCaseSchema>> {
  const { question, workflow, rating, answer, sources, comment, user: id, groups } = rated
  const user = id && groups ? { id, groups } : undefined
  const expected =
    rating === 'up' ? { sources, reference: answer } : { sources: [], badAnswer: answer }
  return { question, workflow, user, phrases: [], ...expected, comment }
}

function csv(
  call: Call,
  name: keyof typeof columns,
  pages: AsyncIterable<object[]> | object[][],
): Promise<Response> {
  return download(call, `${name}.csv`, 'text/csv', csvLines(columns[name].split(' '), pages))
}

/** It is made whole before it is sent, so that a failure is an error and not a file that ends early. */
async function download(
  { hold }: Call,
  name: string,
  type: string,
  pieces: AsyncIterable<string>,
): Promise<Response> {
  let body = ''
  for await (const piece of pieces) {
    hold.take(piece.length)
    body += piece
  }
  const headers = {
    'Content-Type': `${type}; charset=utf-8`,
    'Content-Disposition': contentDisposition(name),
  }
  return new Response(body, { headers })
}
