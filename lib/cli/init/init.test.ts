import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { runCommand } from '../../../test/run-command.ts'
import { temporaryFolder } from '../../../test/temporary-folder.ts'
import { readManifest } from '../manifest.ts'
import { initCommand } from './init.ts'
import { scaffoldManifest } from './scaffold.ts'

const installed = JSON.stringify({
  type: 'commonjs',
  scripts: { dev: 'mine' },
  dependencies: { flowhost: 'file:../flowhost.tgz', typescript: '^5' },
})
const init = (folder: string) => runCommand(initCommand(), folder, '--no-install')

it('writes an entry, a workflow, components, a layout, documents and settings', async () => {
  const folder = temporaryFolder({ 'package.json': installed })
  expect(await init(folder)).toContain('npm start')
  expect(readdirSync(folder, { recursive: true })).toEqual(
    expect.arrayContaining([
      '.env.example',
      '.gitignore',
      'index.ts',
      'src/app/workflow.ts',
      'components/search.tsx',
      'layout/header.tsx',
      'data/shipping.md',
    ]),
  )
  expect(readFileSync(join(folder, 'components/save_digest.tsx'), 'utf8')).toContain(
    "from 'flowhost/workflows'",
  )
})

it('keeps the files, documents, scripts and versions that are there', async () => {
  const files = { 'package.json': installed, 'layout/header.tsx': 'mine', 'data/mine.md': 'mine' }
  const folder = temporaryFolder(files)
  await init(folder)
  expect(readFileSync(join(folder, 'layout/header.tsx'), 'utf8')).toBe('mine')
  expect(readdirSync(join(folder, 'data'))).toEqual(['mine.md'])
  expect(readManifest(folder)).toMatchObject(JSON.parse(installed))
  expect(readManifest(folder).devDependencies).not.toHaveProperty('typescript')
})

it.each([
  [{ 'index.ts': 'mine' }, '.', /index\.ts already exists/],
  [{ 'package.json': '{' }, '.', /Cannot read .*package\.json/],
  [{ notes: 'mine' }, 'notes', /is a file/],
])('refuses %j and changes nothing', async (files, dir, message) => {
  const folder = temporaryFolder(files)
  await expect(init(join(folder, dir))).rejects.toThrow(message)
  expect(readdirSync(folder)).toEqual(Object.keys(files))
})

it('makes a new project a module with a valid name, which depends on the given tarball', () => {
  expect(scaffoldManifest('/projects/My App!', {}, 'file:vendor/flowhost.tgz')).toMatchObject({
    name: 'my-app',
    type: 'module',
    dependencies: { flowhost: 'file:vendor/flowhost.tgz' },
  })
})
