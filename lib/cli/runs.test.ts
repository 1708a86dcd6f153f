import { cpSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { afterEach, expect, it, vi } from 'vitest'
import { runCommand } from '../../test/run-command.ts'
import { sampleApp } from '../../test/sample-store/app.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { waiter } from '../../test/waiting-workflows.ts'
import { agent, type ChatServerOptions } from '../index.ts'
import { parseOptions } from '../server/settings.ts'
import { scriptedModel } from '../testing/index.ts'
import * as project from './project.ts'
import { runsCommand } from './runs.ts'

afterEach(() => void (process.exitCode = undefined))

/** Stands in for the project's entry file. */
function runs(options: ChatServerOptions, ...args: string[]) {
  vi.spyOn(project, 'inProject').mockImplementation((action) => action(parseOptions(options)))
  return runCommand(runsCommand(), ...args)
}

it('lists what each unfinished run waits for', async () => {
  temporaryProject({ 'index.ts': 'new ChatServer' })
  const options = { workflow: () => waiter() }
  expect(await runs(options, '--check')).toBe('No run is unfinished.')
  const api = await startApi(options)
  for (const message of ['hello', '60000', 'pay']) await api.ask({ message })
  expect(await runs(options, '--check')).toMatch(
    /waiting +default +- +timer the bell until 20.*\n.*event paid\n\nUnfinished runs: 2. This code can continue them all/,
  )
  expect(process.exitCode).toBeUndefined()

  const failing = () => JSON.parse('{')
  expect(await runs({ workflow: failing }, '--check')).toContain('Its factory failed')
  expect(process.exitCode).toBe(1)
})

it('checks the store of an earlier release, and leaves it as it is', async () => {
  const fixture = new URL('../../test/sample-store/fixtures/format-1', import.meta.url)
  cpSync(fileURLToPath(fixture), temporaryProject({ 'index.ts': 'new ChatServer' }), {
    recursive: true,
  })
  const stored = readFileSync('storage/chats.db')
  const llm = scriptedModel([])
  const app = sampleApp(llm)
  expect(await runs(app, '--check')).toContain(
    'Unfinished runs: 2. This code can continue them all',
  )

  const workflows = { ...app.workflows, orders: () => agent({ llm }) }
  const listed = JSON.parse(await runs({ ...app, workflows }, '--check', '--json')).runs
  expect(listed).toMatchObject([
    { chatId: 'approval', problem: expect.stringContaining('order') },
    { chatId: 'digest' },
  ])
  expect(listed[1].problem).toBeUndefined()
  expect(process.exitCode).toBe(1)
  expect(readFileSync('storage/chats.db').equals(stored)).toBe(true)
})
