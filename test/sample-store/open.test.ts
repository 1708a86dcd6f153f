import { cpSync, readdirSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, it } from 'vitest'
import { ingestCommand } from '../../lib/cli/ingest.ts'
import { searchCommand } from '../../lib/cli/search.ts'
import { reply } from '../client.ts'
import { later } from '../later.ts'
import { modelForTest } from '../model-for-test.ts'
import { runCommand } from '../run-command.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { sampleApp } from './app.ts'

const fixtures = fileURLToPath(new URL('fixtures/', import.meta.url))

it.each(readdirSync(fixtures))('opens the store of %s whole', async (format) => {
  cpSync(fixtures + format, temporaryProject(), { recursive: true })
  const ingest = async () => JSON.parse(await runCommand(ingestCommand(), '--json'))
  // A search shows the stored index as it is.
  expect(await runCommand(searchCommand(), 'returned')).toContain('30 days')
  // An older reader read each sample's file, so it is read again, once.
  expect(await ingest()).toMatchObject({ indexed: 1, removed: 0 })
  expect(await ingest()).toMatchObject({ indexed: 0, unchanged: 1 })
  const model = await modelForTest(['Done'])
  const api = await startApi(sampleApp(model.llm))

  const hasWaits = format >= 'format-3'
  expect((await api.json('/api/chats')).chats).toHaveLength(hasWaits ? 5 : 4)
  expect(await api.texts('branches')).toEqual(['green', 'You said green'])
  await api.send('PATCH', '/api/chats/branches', { branch: 'red' })
  expect(await api.texts('branches')).toEqual(['red', 'You said red'])

  expect((await api.ask(reply('approval', { toolCallId: 'call_1', approved: true }))).text).toBe(
    'Done',
  )
  expect(JSON.stringify(model.requests[0]?.messages)).toMatch(/Order chairs.*Ordered 40 chairs/)

  const [file] = (await api.ask(reply('digest', { approved: true }))).data('data-file') as {
    url: string
  }[]
  expect(await (await api.fetch(file!.url)).text()).toContain('within 30 days')

  expect((await api.ask({ id: 'upload', message: 'locker code' })).text).toContain('4711')
  expect((await api.ask({ message: 'returned', workflow: 'search' })).text).toContain('30 days')

  if (!hasWaits) return
  later(60_000)
  await api.send('POST', (await api.texts('webhook'))[1]!, { amount: 3 })
  await expect
    .poll(async () => (await api.texts('webhook')).slice(4).sort())
    .toEqual(['Paid 3', 'Rang 60000'])
})
