import { expect, it } from 'vitest'
import { runCommand } from '../../test/run-command.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { Document } from '../documents/index.ts'
import { projectIndex } from '../rag/indexing/project-index.ts'
import { searchCommand } from './search.ts'

it('filters by a value that is stored as text, as a number or as a boolean', async () => {
  temporaryProject()
  for (const tag of [true, 'true', false, 7]) {
    await projectIndex().insert(
      new Document({ text: `An apple, ${typeof tag}`, metadata: { tag } }),
    )
  }
  async function found(filter: string) {
    const json = await runCommand(searchCommand(), 'apple', '--filter', filter, '--json')
    return new Set(JSON.parse(json).map((hit: { metadata: { tag: unknown } }) => hit.metadata.tag))
  }
  expect(await found('tag=true')).toEqual(new Set([true, 'true']))
  expect(await found('tag=7')).toEqual(new Set([7]))
})
