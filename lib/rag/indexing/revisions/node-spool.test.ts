import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, it, vi } from 'vitest'
import { temporaryFolder } from '../../../../test/temporary-folder.ts'
import { NodeSpool } from './node-spool.ts'

afterEach(() => vi.unstubAllEnvs())

/** Three times what a spool keeps in memory. */
const nodes = Array.from({ length: 300 }, (_, number) => ({
  text: `${number} ${'é𝄞\n'.repeat(2000)}\ud800`,
  metadata: { number },
}))

function spoolIn(folder: string): NodeSpool {
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, folder)
  const spool = new NodeSpool()
  for (const node of nodes) spool.add(node)
  return spool
}

it('gives many nodes back from a file that has no name, until it is closed', () => {
  const folder = temporaryFolder()
  const spool = spoolIn(folder)
  expect(Array.from(nodes.keys(), (position) => spool.at(position))).toEqual(nodes)
  expect([spool.length, spool.at(nodes.length)]).toEqual([nodes.length, undefined])
  expect(readdirSync(folder)).toEqual([])

  spool.close()
  expect(() => spool.at(nodes.length - 1)).toThrow('closed')
})

it('loses no node when the temporary folder cannot be written', () => {
  const spool = spoolIn(join(temporaryFolder(), 'missing'))
  expect(Array.from(nodes.keys(), (position) => spool.at(position))).toEqual(nodes)
})
