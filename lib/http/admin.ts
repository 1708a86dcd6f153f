import contentDisposition from 'content-disposition'
import type { z } from 'zod'
import type { ChatService } from '../chat/chat-service.ts'
import {
  feedbackQuerySchema,
  type RatedAnswer,
  runQuerySchema,
  type testCaseSchema,
  usageQuerySchema,
} from '../protocol/people.ts'
import { readQuery } from './read-body.ts'
import { Refusal } from './refusal.ts'
import { forAdmins, type Routes } from './resource.ts'

/** An export has the latest rows up to this many, whatever the page size. */
const exportedRows = 5000

const columns = {
  usage:
    'day user workflow model questions answers failures workMs inputTokens outputTokens unknownCalls',
  runs: 'id user workflow status errorCode createdAt updatedAt',
  feedback: 'ratedAt user workflow rating comment question answer sources withheld',
}

export function adminRoutes({ oversight, feedback }: ChatService): Routes {
  return {
    '/api/admin/usage': {
      GET: forAdmins(async (call) => {
        const query = readQuery(call, usageQuerySchema)
        const rows = await oversight.usage(query)
        return query.format === 'csv' ? csv('usage', rows) : Response.json({ rows })
      }),
    },

    '/api/admin/runs': {
      GET: forAdmins(async (call) => {
        const query = readQuery(call, runQuerySchema)
        const page = pageOf(query)
        const runs = await oversight.failedRuns(page)
        return query.format === 'csv'
          ? csv('runs', runs)
          : Response.json({ runs, nextCursor: after(page, runs) })
      }),
    },

    '/api/admin/feedback': {
      GET: forAdmins(async (call) => {
        const query = readQuery(call, feedbackQuerySchema)
        const page = pageOf(query)
        const rated = await feedback.list(call.caller, page)
        if (query.format === 'json')
          return Response.json({ feedback: rated, nextCursor: after(page, rated) })
        if (query.format === 'csv') return csv('feedback', rated)
        const lines = rated.flatMap(toCase).map((each) => `${JSON.stringify(each)}\n`)
        return download('cases.jsonl', 'application/jsonl', lines.join(''))
      }),
    },
  }
}

function pageOf({
  cursor = '0',
  limit,
  format,
}: {
  cursor?: string
  limit: number
  format: string
}): { offset: number; limit: number } {
  if (/^\d{1,9}$/.test(cursor))
    return { offset: Number(cursor), limit: format === 'json' ? limit : exportedRows }
  throw new Refusal(400, 'invalid_request', 'Pass the "nextCursor" of the page before as "cursor".')
}

function after(
  { offset, limit }: { offset: number; limit: number },
  rows: unknown[],
): string | null {
  return rows.length < limit ? null : String(offset + limit)
}

/** A good answer becomes what is expected. For a bad one, a person has to write that in. */
function toCase({
  question,
  workflow,
  rating,
  answer,
  sources,
  comment,
}: RatedAnswer): z.input<typeof testCaseSchema>[] {
  if (!question) return []
  const expected =
    rating === 'up' ? { sources, reference: answer } : { sources: [], badAnswer: answer }
  return [{ question, workflow, phrases: [], ...expected, comment }]
}

async function csv(name: keyof typeof columns, rows: object[]): Promise<Response> {
  const { stringify } = await import('csv-stringify/sync')
  const text = stringify(rows, {
    columns: columns[name].split(' '),
    header: true,
    bom: true,
    record_delimiter: 'windows',
    quoted_string: true,
    cast: {
      // A spreadsheet would run such text as a formula, also after the blanks that it trims.
      string: (value) => (/^[\s\0]*[=+\-@＝＋－＠]|^[\t\r\n]/.test(value) ? `'${value}` : value),
      number: (value, { column }) =>
        String(column).endsWith('At') ? new Date(value).toISOString() : String(value),
      boolean: String,
    },
  })
  return download(`${name}.csv`, 'text/csv', text)
}

function download(name: string, type: string, body: string): Response {
  const headers = {
    'Content-Type': `${type}; charset=utf-8`,
    'Content-Disposition': contentDisposition(name),
  }
  return new Response(body, { headers })
}
