import assert from 'node:assert/strict'
import { withScope } from '../../core/scope.ts'
import { Document, type Metadata } from '../../documents/index.ts'
import { VectorStoreIndex } from '../../rag/indexing/index.ts'
import type { MetadataFilter } from '../../rag/querying/retriever.ts'
import type { VectorStore } from '../../rag/stores/vector-store.ts'
import { type Checks, embedModel, find, modes } from './check.ts'

const metadata: Record<string, Metadata> = {
  a: { kind: 'memo', year: 2020, price: 2.5, tags: ['x', 'y'], day: '2024-01-31', open: true },
  b: {
    kind: 'Memo',
    year: 2023,
    price: 10,
    tags: ['y'],
    day: new Date('2024-02-01T09:00:00Z'),
    open: false,
  },
  c: { kind: 7, tags: [], 'odd key."x"': 'yes', title: 'Annual Réport', owner: { team: 'ops' } },
}

const cases: [MetadataFilter, string][] = [
  [{ key: 'kind', value: 'memo' }, 'a'],
  [{ key: 'kind', value: 7, operator: '==' }, 'c'],
  [{ key: 'kind', value: '7' }, ''],
  [{ key: 'price', value: 2.5 }, 'a'],
  [{ key: 'open', value: false }, 'b'],
  [{ key: 'year', value: 2020, operator: '!=' }, 'bc'],
  [{ key: 'year', value: 2020, operator: '>' }, 'b'],
  [{ key: 'year', value: 2020, operator: '>=' }, 'ab'],
  [{ key: 'price', value: 10, operator: '<' }, 'a'],
  [{ key: 'price', value: 10, operator: '<=' }, 'ab'],
  [{ key: 'day', value: '2024-02-01', operator: '>=' }, 'b'],
  [{ key: 'kind', value: ['memo', 7], operator: 'in' }, 'ac'],
  [{ key: 'kind', value: [], operator: 'in' }, ''],
  [{ key: 'kind', value: ['memo'], operator: 'nin' }, 'bc'],
  [{ key: 'kind', value: [], operator: 'nin' }, 'abc'],
  [{ key: 'tags', value: 'y', operator: 'contains' }, 'ab'],
  [{ key: 'tags', value: ['x', 'z'], operator: 'any' }, 'a'],
  [{ key: 'tags', value: ['x', 'y'], operator: 'all' }, 'a'],
  [{ key: 'tags', operator: 'is_empty' }, 'c'],
  [{ key: 'title', value: 'report', operator: 'text_match' }, 'c'],
  [{ key: 'odd key."x"', value: 'yes' }, 'c'],
  [{ key: 'owner.team', value: 'ops' }, 'c'],
  [{ key: 'absent', value: 1, operator: '>' }, ''],
]

function indexed(vectorStore: VectorStore, extra: Document[] = []): Promise<VectorStoreIndex> {
  const documents = Object.entries(metadata).map(
    ([id_, metadata]) => new Document({ id_, text: 'apple', metadata }),
  )
  return VectorStoreIndex.fromDocuments([...extra, ...documents], { vectorStore, embedModel })
}

export const filterChecks: Checks = {
  async 'applies each operator in every mode'(connect) {
    const index = await indexed(connect())
    for (const mode of modes) {
      for (const [filter, expected] of cases) {
        const ids = await find(index, 'apple', { mode, filters: { filters: [filter] } })
        assert.deepEqual(
          { mode, filter, ids: ids.sort().join('') },
          { mode, filter, ids: expected },
        )
      }
    }
  },

  async 'joins filters, and applies them before it picks the best'(connect) {
    const index = await indexed(
      connect(),
      Array.from({ length: 250 }, () => new Document({ text: 'apple' })),
    )
    const filters = [
      { key: 'tags', value: 'y' },
      { key: 'year', value: 2023 },
    ]
    assert.deepEqual(await find(index, 'apple', { filters: { filters } }), ['b'])
    const either = await find(index, 'apple', { filters: { filters, condition: 'or' } })
    assert.deepEqual(either.sort(), ['a', 'b'])
  },

  async 'finds what a user may read behind many better passages that they may not'(connect) {
    const at = (path: string, text: string): Document =>
      new Document({ id_: path, text, metadata: { file_path: `data/${path}` } })
    const closed = Array.from({ length: 150 }, (_, number) => at(`HR/${number}.md`, 'pear'))
    const open = [at('hr/open/a.md', 'pear tree'), at('hr.md', 'pear juice')]
    const index = await indexed(connect(), [...closed, ...open])
    const mayRead = [
      { prefix: 'hr/', allowed: false },
      { prefix: 'hr/open/', allowed: true },
    ]
    for (const mode of modes) {
      const ids = await withScope({ mayRead }, () =>
        find(index, 'pear', { mode, similarityTopK: 2 }),
      )
      assert.deepEqual(ids.sort(), ['hr.md', 'hr/open/a.md'])
    }
  },
}
