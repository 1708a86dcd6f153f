import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { temporaryFolder } from '../../test/temporary-folder.ts'
import { flowhost } from './fixtures/flowhost.ts'

const steps = `
  import { createWorkflow, startEvent } from 'flowhost/workflow'
  export const named = (name: string) => createWorkflow().step(name, { accepts: [startEvent] }, () => {})`

const project = (manifest: object) =>
  temporaryFolder({
    'package.json': JSON.stringify(manifest),
    '.env': 'STEP=from-env',
    'steps.ts': steps,
    'lone.ts': `import { named } from './steps'; export default named('lone')`,
    'boot/serve.ts': `
      import { ChatServer } from 'flowhost'
      import { named } from '../steps'
      console.log('Starting')
      setInterval(() => {}, 1000)
      const workflows = { first: () => named(process.env.STEP!), second: async () => named('other') }
      setTimeout(() => new ChatServer({ workflows }).start())`,
  })

const scripts = { start: 'tsx boot/serve.ts' }

it('draws the default workflow of the start script, and starts no server', async () => {
  const folder = project({ type: 'module', scripts })
  const { status, stdout, stderr } = await flowhost(folder, 'draw')
  expect(stdout).toMatch(/^flowchart TD\n[^]*\["from-env"\]/)
  expect({ status, stderr }).toEqual({ status: 0, stderr: 'Starting\n' })
  expect(existsSync(join(folder, 'storage'))).toBe(false)
})

it('prints a named workflow of a CommonJS project as JSON', async () => {
  const { stdout } = await flowhost(project({ scripts }), 'draw', 'second', '--json')
  expect(JSON.parse(stdout).nodes).toContainEqual(expect.objectContaining({ label: 'other' }))
})

it('draws what a file exports', async () => {
  expect((await flowhost(project({}), 'draw', 'lone.ts')).stdout).toContain('["lone"]')
})

it.each([
  ['third', 'There is no workflow named "third". Choose one of: first, second.'],
  ['steps.ts', 'steps.ts starts no ChatServer'],
])('refuses %s in one line', async (target, message) => {
  const { status, stderr } = await flowhost(project({ type: 'module', scripts }), 'draw', target)
  expect(status).toBe(1)
  expect(stderr.replace('Starting\n', '')).toMatch(/^error: .+\n$/)
  expect(stderr).toContain(message)
})
