import { expect, it } from 'vitest'
import { temporaryFolder } from '../../test/temporary-folder.ts'
import {
  Document,
  type SimpleDocumentStore,
  storageContextFromDefaults,
  VectorStoreIndex,
} from './index.ts'

const idsIn = ({ docStore }: { docStore: SimpleDocumentStore }) =>
  Object.keys(docStore.toDict()['docstore/metadata'] ?? {})

it('lists the documents of an index as they are added, replaced and removed', async () => {
  const persistDir = temporaryFolder()
  const storageContext = await storageContextFromDefaults({ persistDir })
  expect(storageContext.docStore.toDict()).toEqual({})

  const documents = ['a', 'b'].map((id_) => new Document({ id_, text: 'A cria' }))
  const index = await VectorStoreIndex.fromDocuments(documents, { storageContext })
  await index.insert(new Document({ id_: 'b', text: 'A tui' }))
  expect(idsIn(storageContext)).toEqual(['a', 'b'])

  await index.deleteRefDoc('a')
  expect(idsIn(storageContext)).toEqual(['b'])
  expect(idsIn(await storageContextFromDefaults({ persistDir }))).toEqual(['b'])
})

it('saves an index from memory into a folder', async () => {
  const storageContext = await storageContextFromDefaults()
  await VectorStoreIndex.fromDocuments([{ id_: 'a', text: 'A cria' }], { storageContext })
  const persistDir = temporaryFolder()
  await storageContext.persist(persistDir)
  expect(idsIn(await storageContextFromDefaults({ persistDir }))).toEqual(['a'])
})
