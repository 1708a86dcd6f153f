import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { temporaryFolder } from '../../../../test/temporary-folder.ts'
import { SourceFolder } from './source-folder.ts'

async function listed(project: string, folder: string): Promise<string[]> {
  const { files } = await new SourceFolder(project, folder).list()
  return [...files.values()].map(({ relativePath }) => relativePath)
}

it("leaves out the project's uploads and storage, from wherever above them it looks", async () => {
  const parent = temporaryFolder({
    'app/notes.md': 'Open',
    'app/output/uploads/theirs.txt': 'Private',
    'app/storage/data-index/files.json': '{}',
  })
  const [project, link] = [join(parent, 'app'), join(temporaryFolder(), 'link')]
  symlinkSync(project, link)
  expect(await listed(project, '.')).toEqual(['notes.md'])
  expect(await listed(project, '..')).toEqual(['app/notes.md'])
  expect(await listed(project, link)).toEqual(['notes.md'])
  expect(await listed(project, 'output/uploads')).toEqual([])
})

it('lists a data/ that is a link into storage/', async () => {
  const project = temporaryFolder({ 'storage/documents/notes.md': 'Open' })
  symlinkSync('storage/documents', join(project, 'data'))
  expect(await listed(project, 'data')).toEqual(['notes.md'])
})
