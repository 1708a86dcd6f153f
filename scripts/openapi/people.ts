import { z } from 'zod'
import { searchQuerySchema } from '../../lib/http/documents.ts'
import * as schemas from '../../lib/protocol/people.ts'
import { file, type Operation, operation, type Outcome, type Resources } from './operation.ts'

const flag = z.string().optional()

function redirect(
  id: string,
  summary: string,
  description: string,
  query?: z.ZodObject,
): Operation {
  return { id, summary, query, open: true, outcomes: { 303: { description } } }
}

function removal(id: string, summary: string): Operation {
  return { id, summary, outcomes: { 204: { description: 'Done' } } }
}

function report(id: string, summary: string, json: Outcome['json'], query: z.ZodObject): Operation {
  const description = 'JSON, or a file if `format` asks for one'
  return { id, summary, query, outcomes: { 200: { description, json, type: 'text/csv' } } }
}

export const people: Resources = {
  '/api/auth/login': {
    GET: redirect(
      'signIn',
      'Send a browser to sign in, with `oidc()`',
      'To the issuer',
      z.object({ returnTo: z.string().optional(), again: flag }),
    ),
  },
  '/api/auth/callback': {
    GET: redirect(
      'completeSignIn',
      'Where the issuer sends it back',
      'To `returnTo`, or to `/?signIn=<reason>`',
    ),
  },
  '/api/auth/logout': {
    POST: operation('signOut', 'End the session, and say where to go next', 'SignOut', {
      open: true,
    }),
  },
  '/api/me': { GET: operation('getMe', 'Say who is calling', 'Me') },
  '/api/documents': {
    GET: operation('listDocuments', 'List the documents that the caller may read', 'DocumentList', {
      query: schemas.documentQuerySchema,
    }),
  },
  '/api/chats/:id/messages/:messageId/feedback': {
    PUT: operation('rateAnswer', 'Rate an answer, which shows it to admins', 'Feedback', {
      body: 'FeedbackRequest',
    }),
  },
  '/api/chats/:id/share': {
    POST: operation('shareChat', 'Make a read-only link to the branch as it stands', 'Share'),
    DELETE: removal('revokeShares', 'Revoke every link to the chat'),
  },
  '/api/shares/:token': { GET: operation('getSharedChat', 'Read a shared chat', 'SharedChat') },
  '/api/files/shared/:token/:id': { GET: file('getSharedFile', 'a shared chat') },
}

/** To anyone but an admin, these are a 404. */
export const admin: Resources = {
  '/api/documents/*': {
    PUT: operation(
      'putDocument',
      'Add or replace a file in data/. With `later`, do not wait for it to be read. With `If-None-Match: *`, a file that exists is kept, and the answer is 412.',
      'Document',
      { bytes: true, query: z.object({ later: flag }) },
    ),
    DELETE: removal('deleteDocument', 'Remove a file or a folder from data/'),
  },
  '/api/admin/search': {
    GET: operation('trySearch', 'Search as an agent would', 'SearchResult', {
      query: searchQuerySchema,
    }),
  },
  '/api/admin/usage': {
    GET: report(
      'getUsage',
      'Get usage by day, user, workflow and model',
      'UsageList',
      schemas.usageQuerySchema,
    ),
  },
  '/api/admin/runs': {
    GET: report('listRuns', 'List failed and background runs', 'RunList', schemas.runQuerySchema),
  },
  '/api/admin/feedback': {
    GET: report(
      'listFeedback',
      'List rated answers, or export them as test cases',
      'FeedbackList',
      schemas.feedbackQuerySchema,
    ),
  },
  '/api/metrics': {
    GET: {
      id: 'getMetrics',
      summary: 'Get metrics for Prometheus, as an admin or with the API key',
      outcomes: { 200: { description: "Prometheus's text format", type: 'text/plain' } },
    },
  },
}
