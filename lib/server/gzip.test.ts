import { expect, it } from 'vitest'
import { echo } from '../../test/chat-workflows.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'

it('gzips large JSON for a client that accepts it, and never a stream or a file', async () => {
  const message = 'word '.repeat(20_000)
  temporaryProject({ 'data/long.txt': message })
  const api = await startApi({ workflow: echo })
  const encodingOf = async (pending: Promise<Response>) => {
    const response = await pending
    expect(await response.text()).toContain('word word')
    return response.headers.get('content-encoding')
  }
  const chat = (accepted: string) => api.with({ 'accept-encoding': accepted }).fetch('/api/chats/c')

  expect(await encodingOf(api.post({ id: 'c', message }))).toBeNull()
  expect(await encodingOf(chat('br, gzip;q=0.5'))).toBe('gzip')
  expect(await encodingOf(chat('gzip;q=0'))).toBeNull()
  expect(await encodingOf(api.fetch('/api/files/data/long.txt'))).toBeNull()
})
