import { expect } from 'vitest'
import { type ChatServerOptions, trustedHeaders } from '../lib/index.ts'
import { startApi } from './start-api.ts'

/** A server behind a proxy, with `hr/` closed. Ann is in HR, Bob is not, and Ida is an admin. It has read `data/`. */
export async function startWithStaff(options: ChatServerOptions) {
  const api = await startApi({
    auth: trustedHeaders({ id: 'x-user', name: 'x-name', groups: 'x-groups' }),
    access: { documents: { 'hr/': ['hr'] }, admins: ['it'] },
    ...options,
  })
  const as = (id: string, groups = '') =>
    api.with({ 'x-user': id, 'x-name': id.toUpperCase(), 'x-groups': groups })
  const unread = async () => (await as('ann', 'hr').json('/api/documents')).counts?.reading ?? 0
  await expect.poll(unread).toBe(0)
  return { api, as, ann: as('ann', 'hr'), bob: as('bob'), ida: as('ida', 'it') }
}
