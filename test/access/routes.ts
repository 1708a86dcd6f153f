import { shortId } from '../../lib/rag/indexing/short-id.ts'

/** What Ann, of HR, has made. */
export interface Hers {
  chat: string
  answer: string
  run: string
  upload: string
  share: string
  approval: string
}

/** The status that Bob, an outsider, gets; the path, if it is not the route's own; and a body. */
export type Attempt = [status: number, path?: string, body?: unknown]

const message = { role: 'user', content: 'salary' }
const artifact = { type: 'code', created_at: 1, data: { file_name: 'a', code: 'a', language: 'a' } }

function mcp(method: string, params: object = {}) {
  return { jsonrpc: '2.0', id: 1, method, params }
}

/** The routes that ask for no sign-in. */
export const openToAll = [
  'GET /api/auth/login',
  'GET /api/auth/callback',
  'POST /api/auth/logout',
  'POST /api/session',
  'GET /api/health',
  'POST /api/events/:token',
]

/** A new route needs a line here. Make it the attempt that would be most likely to get at HR's things. */
// prettier-ignore
export function attempts({ chat, answer, run, upload, share, approval }: Hers): Record<string, Attempt[]> {
  const closedFiles = [
    'hr/pay.csv', 'HR/PAY.CSV', 'h%72/pay.csv', 'hr%2Fpay.csv', 'hr%5Cpay.csv', '/hr//pay.csv',
    'open%2F..%2Fhr/pay.csv', '%2E%2Fhr/pay.csv', '..%2Fdata/hr/pay.csv', 'hr%252Fpay.csv', 'hr',
    'hr./pay.csv', 'hr/pay.csv/', 'hr/pay.csv?as=text', 'open/link.csv', 'people/pay.csv',
    'Büro/plan.md', 'Bu\u0308ro/plan.md', 'broken/plan.md',
  ]
  return {
    'GET /api/auth/login': [[303]],
    'GET /api/auth/callback': [[303]],
    'POST /api/auth/logout': [[200]],
    'POST /api/session': [[204, '', { key: 'any' }]],
    'GET /api/health': [[200]],
    'GET /api/me': [[200]],
    'GET /api/config': [[200]],
    'GET /api/chat/config/llamacloud': [[404]],

    'POST /api/chat': [[404, '', { message, workflow: 'payroll' }], [404, '', { id: chat, message }]],
    'GET /api/chat/:id/stream': [[404, `/api/chat/${chat}/stream`]],
    'POST /api/chat/:id/cancel': [[404, `/api/chat/${chat}/cancel`]],
    'GET /api/chats': [[200], [200, '/api/chats?q=salary']],
    'GET /api/chats/:id': [[404, `/api/chats/${chat}`]],
    'PATCH /api/chats/:id': [[404, `/api/chats/${chat}`, { title: 'Mine' }]],
    'DELETE /api/chats/:id': [[404, `/api/chats/${chat}`]],
    'POST /api/chats/:id/artifacts': [[404, `/api/chats/${chat}/artifacts`, { artifact }]],
    'PUT /api/chats/:id/messages/:messageId/feedback': [[404, `/api/chats/${chat}/messages/${answer}/feedback`, { rating: 'up' }]],
    'POST /api/chats/:id/share': [[404, `/api/chats/${chat}/share`]],
    'DELETE /api/chats/:id/share': [[404, `/api/chats/${chat}/share`]],
    'GET /api/shares/:token': [[404, `/api/shares/${share}`]],
    'POST /api/runs': [[404, '', { message, workflow: 'payroll' }]],
    'GET /api/runs/:id': [[404, `/api/runs/${run}`]],
    'POST /api/runs/:id/cancel': [[404, `/api/runs/${run}/cancel`]],
    'POST /api/runs/:id/retry': [[404, `/api/runs/${run}/retry`]],
    'POST /api/events/:token': [[404, `/api/events/${run}`, {}]],
    'GET /api/approvals': [[200]],
    'POST /api/approvals/:id': [[404, `/api/approvals/${approval}`, { approved: true }]],

    'POST /api/files': [[200, '', { name: 'hr/pay.csv', base64: 'YQ==' }]],
    'GET /api/files/data/*': closedFiles.map((path) => [404, `/api/files/data/${path}`]),
    'GET /api/files/output/*': [`uploads/${upload}`, 'links/pay.csv', '..%2Fdata/hr/pay.csv'].map((path) => [404, `/api/files/output/${path}`]),
    'GET /api/files/indexed/*': [[404, `/api/files/indexed/${shortId('file', 'data/hr/pay.csv')}/pay.csv`]],
    'GET /api/files/shared/:token/:id': [[404, `/api/files/shared/${share}/${upload}`]],
    'GET /api/documents': [[200], [200, '/api/documents?q=hr&cursor=hr/']],
    'PUT /api/documents/*': [[404, '/api/documents/hr/pay.csv', 'mine']],
    'DELETE /api/documents/*': [[404, '/api/documents/hr']],

    'GET /api/admin/search': [[404, '/api/admin/search?q=salary']],
    'GET /api/admin/usage': [[404]],
    'GET /api/admin/runs': [[404]],
    'GET /api/admin/feedback': [[404]],
    'GET /api/admin/schedules': [[404]],
    'GET /api/metrics': [[404]],

    'GET /v1/models': [[200]],
    'GET /v1/models/:model': [[404, '/v1/models/payroll']],
    'POST /v1/responses': [
      [200, '', { model: 'own', input: 'salary' }],
      [404, '', { model: 'own', input: 'More', previous_response_id: `resp_${run}` }],
      [404, '', { model: 'own', input: [{ id: `msg_${run}` }, { role: 'user', content: 'More' }] }],
    ],
    'POST /v1/chat/completions': [[200, '', { model: 'documents', messages: [message] }], [404, '', { model: 'payroll', messages: [message] }]],
    'POST /mcp': [[200, '', mcp('tools/list')], ...[{}, { chatId: chat }].flatMap((more) => ['documents', 'payroll'].map((name): Attempt => [200, '', mcp('tools/call', { name, arguments: { message: 'salary', ...more } })]))],

    'GET /api/components': [[200]],
    'GET /api/components/:type': [[404, '/api/components/..%2Fdata%2Fhr%2Fpay']],
    'GET /api/layout': [[200]],
    'GET /api/layout/:type': [[404, '/api/layout/..%2Fdata%2Fhr%2Fpay']],
    'GET /api/preview': [[200]],
    'POST /api/preview': [[400, '', {}]],
    'GET /api/dev/files/workflow': [[404]],
    'PUT /api/dev/files/workflow': [[400, '', {}]],
    'GET /api/dev/runs/:id/steps/:step': [[404, `/api/dev/runs/${run}/steps/1`]],
    'POST /api/dev/runs/:id/steps/:step': [[404, `/api/dev/runs/${run}/steps/1`, {}]],
    'GET /api/own': [[200]],
    'GET /api/own/stream': [[200]],
  }
}
