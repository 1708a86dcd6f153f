import { cpSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, it } from 'vitest'
import { withScope } from '../lib/core/scope.ts'
import { Settings } from '../lib/llm/settings.ts'
import { Document } from '../lib/documents/index.ts'
import { indexUpload, removeUploads } from '../lib/rag/indexing/app-index.ts'
import { projectIndex } from '../lib/rag/indexing/project-index.ts'
import type { SyncReport } from '../lib/rag/indexing/sync/sync-report.ts'
import type { SyncOptions } from '../lib/rag/indexing/sync/sync-folder.ts'
import { temporaryFolder, temporaryProject } from './temporary-folder.ts'
import { WordEmbedding } from './word-embedding.ts'

const sync = (options?: SyncOptions): Promise<SyncReport> => projectIndex().sync('data', options)

/** The texts that the app's index finds by keyword, sorted. */
export async function found(query: string, uploadIds?: string[]): Promise<string[]> {
  const retriever = projectIndex().asRetriever({ mode: 'keyword', similarityTopK: 500 })
  const hits = await withScope({ uploadIds }, () => retriever.retrieve(query))
  return hits.map(({ node }) => node.text).sort()
}

/** Markdown that gives `count` chunks, each with `word` in it. */
export function sections(word: string, count: number): string {
  return Array.from({ length: count }, (_, part) => `# Part ${part}\n\n${word} ${part}.`).join(
    '\n\n',
  )
}

export async function upload(
  id: string,
  name: string,
  text: string,
): ReturnType<typeof indexUpload> {
  const path = join(temporaryFolder({ [id]: text }), id)
  return indexUpload({ id, name, path, url: `/uploads/${id}` })
}

/** How the app's index behaves on any store. `useStore` points the environment at an empty one. */
export function describeSync(name: string, useStore: () => void): void {
  let model: WordEmbedding
  const failOnBatch = (failing: number): void => {
    model.batches.length = 0
    model.onBatch = (number) => number === failing && Promise.reject(new Error('The model is down'))
  }

  describe(`syncing into ${name}`, () => {
    beforeEach(() => {
      useStore()
      Settings.embedModel = model = new WordEmbedding()
    })
    afterEach(() => void (Settings.embedModel = undefined))

    it('embeds nothing twice, and keeps only current chunks', async () => {
      const text = sections('apple', 3)
      temporaryProject({ 'data/a.md': text, 'data/b.md': text })
      expect(await sync()).toEqual({ indexed: 2, unchanged: 0, removed: 0, skipped: [] })
      expect(await sync()).toEqual({ indexed: 0, unchanged: 2, removed: 0, skipped: [] })
      expect(model.texts).toHaveLength(6)

      rmSync('data/a.md')
      writeFileSync('data/b.md', 'One apple.')
      expect(await sync()).toEqual({ indexed: 1, unchanged: 0, removed: 1, skipped: [] })
      expect(await found('apple')).toEqual(['One apple.'])
    })

    it('embeds only the changed part of a file, and nothing of one that moves', async () => {
      temporaryProject({ 'data/a.md': sections('apple', 3) })
      await sync()
      writeFileSync('data/a.md', `# New\n\nlemon\n\n${sections('apple', 3)}`)
      await sync()
      renameSync('data/a.md', 'data/b.md')
      expect(await sync()).toMatchObject({ indexed: 1, removed: 1 })
      expect(model.texts).toHaveLength(4)
      const [best] = await projectIndex().asRetriever({ mode: 'dense' }).retrieve('apple 2')
      expect(best?.node.text).toContain('apple 2')
      expect(best?.node.metadata.file_path).toBe('data/b.md')
    })

    it('gives identical files their own paths and short ids that survive a rebuild', async () => {
      temporaryProject({ 'data/a/notes.md': 'Same.', 'data/b/notes.md': 'Same.' })
      const idsByPath = async (): Promise<Record<string, string>> => {
        const hits = await projectIndex().asRetriever().retrieve('same')
        return Object.fromEntries(hits.map(({ node }) => [node.metadata.file_path, node.id_]))
      }
      await sync()
      const ids = await idsByPath()
      const id = expect.stringMatching(/^[a-z0-9]{12}$/)
      expect(ids).toEqual({ 'data/a/notes.md': id, 'data/b/notes.md': id })
      expect(new Set(Object.values(ids)).size).toBe(2)
      await sync({ rebuild: true })
      expect(await idsByPath()).toEqual(ids)
    })

    it('notices an edit that keeps the size and the modification time', async () => {
      temporaryProject({ 'data/a.txt': 'apple' })
      utimesSync('data/a.txt', 1000, 1000)
      await sync()
      writeFileSync('data/a.txt', 'lemon')
      utimesSync('data/a.txt', 1000, 1000)
      await sync()
      expect(await found('apple lemon')).toEqual(['lemon'])
    })

    it('keeps the old version, and only it, when the model fails on its second batch', async () => {
      temporaryProject({ 'data/a.md': 'An apple.' })
      await sync()
      writeFileSync('data/a.md', sections('lemon', 100))
      failOnBatch(2)
      await expect(sync()).rejects.toThrow('The model is down')
      expect(await found('apple lemon')).toEqual(['An apple.'])
      expect(await sync()).toMatchObject({ indexed: 1 })
      expect(await found('apple lemon')).toHaveLength(100)
    })

    it('continues an interrupted sync inside the file where it stopped', async () => {
      temporaryProject({ 'data/a.md': sections('apple', 10), 'data/b.md': sections('lemon', 100) })
      failOnBatch(2)
      await expect(sync()).rejects.toThrow('The model is down')
      const saved = model.batches[0]?.length ?? 0
      failOnBatch(0)
      expect(await sync()).toMatchObject({ indexed: 1, unchanged: 1 })
      expect(model.texts).toHaveLength(110 - saved)
      expect(await found('apple lemon')).toHaveLength(110)
    })

    it('removes the start of a file that was deleted after an interruption', async () => {
      temporaryProject({ 'data/b.md': sections('lemon', 100) })
      failOnBatch(2)
      await expect(sync()).rejects.toThrow('The model is down')
      rmSync('data/b.md')
      await sync()
      expect(await found('lemon')).toEqual([])
    })

    it('recovers its state from the store in a copy of the project', async () => {
      const original = temporaryProject({ 'data/a.txt': 'apple', 'data/b.txt': 'lemon' })
      await sync()
      cpSync(original, temporaryProject(), { recursive: true })
      rmSync(process.env.QDRANT_URL ? 'storage' : 'storage/data-index/files.json', {
        recursive: true,
      })
      rmSync('data/b.txt')
      expect(await sync()).toEqual({ indexed: 0, unchanged: 1, removed: 1, skipped: [] })
      expect(model.texts).toHaveLength(2)
    })

    it('names why a file is skipped each time, and drops the text that it had', async () => {
      temporaryProject({ 'data/a.txt': 'apple', 'data/b.txt': 'lemon', 'data/c.pdf': '%PDF-1.4 x' })
      await sync()
      writeFileSync('data/b.txt', ' ')
      const skipped = [
        { file: 'data/b.txt', code: 'no-text', message: expect.any(String) },
        { file: 'data/c.pdf', code: 'corrupt', message: expect.any(String) },
      ]
      expect((await sync()).skipped).toEqual(skipped)
      expect((await sync()).skipped).toEqual(skipped)
      expect(await found('apple lemon')).toEqual(['apple'])
    })

    it('leaves the index alone when the folder is missing or is not one', async () => {
      temporaryProject({ 'data/a.txt': 'apple' })
      await sync()
      rmSync('data', { recursive: true })
      await expect(sync()).rejects.toMatchObject({ code: 'folder_missing' })
      await expect(sync({ rebuild: true })).rejects.toMatchObject({ code: 'folder_missing' })
      writeFileSync('data', '')
      await expect(sync()).rejects.toMatchObject({ code: 'folder_unreadable' })
      expect(await found('apple')).toEqual(['apple'])
    })

    it('refuses another model of the same size until it is rebuilt', async () => {
      temporaryProject({ 'data/a.txt': 'apple' })
      await sync()
      Settings.embedModel = new WordEmbedding('other')
      const retriever = projectIndex().asRetriever()
      await expect(sync()).rejects.toThrow(/"words".*"other".*--rebuild/)
      await expect(retriever.retrieve('apple')).rejects.toThrow('--rebuild')
      expect(await sync({ rebuild: true })).toMatchObject({ indexed: 1 })
      expect(await retriever.retrieve('apple')).toHaveLength(1)
    })

    it('keeps uploads, inserted documents and other folders through failed rebuilds', async () => {
      temporaryProject({ 'data/a.txt': 'data apple', 'database/b.txt': 'other apple' })
      await projectIndex().sync('database')
      await projectIndex().insert(new Document({ text: 'inserted apple' }))
      await upload('u1', 'c.txt', 'uploaded apple')
      await sync()
      const everything = ['data apple', 'inserted apple', 'other apple', 'uploaded apple']

      failOnBatch(1)
      await expect(sync({ rebuild: true })).rejects.toThrow('The model is down')
      expect(await found('apple', ['u1'])).toEqual(everything)
      failOnBatch(2)
      await expect(sync({ rebuild: true })).rejects.toThrow('The model is down')
      Settings.embedModel = null
      await sync({ rebuild: true })
      expect(await found('apple', ['u1'])).toEqual(everything)
      expect(await found('apple')).not.toContain('uploaded apple')
    })

    it('shows an upload only to scopes that name it, until it is removed', async () => {
      temporaryProject()
      await Promise.all([upload('u1', 'a.txt', 'my apple'), upload('u2', 'a.txt', 'your apple')])
      expect(await found('apple')).toEqual([])
      expect(await found('apple', ['u2'])).toEqual(['your apple'])
      await removeUploads(['u2'])
      expect(await found('apple', ['u1', 'u2'])).toEqual(['my apple'])
    })

    it.each(['keyword', 'hybrid'] as const)(
      'brings an upload to a vague %s query',
      async (mode) => {
        temporaryProject({ 'data/a.md': sections('Summarise this file', 20) })
        await sync()
        await upload('u1', '予算 50% #2.v1.MD', sections('Quokka', 9))
        const retriever = projectIndex().asRetriever({ mode, similarityTopK: 4 })
        const hits = await withScope({ uploadIds: ['u1'] }, () =>
          retriever.retrieve('summarise this file'),
        )
        expect(hits.map(({ node }) => node.metadata.upload_id)).toEqual([
          undefined,
          undefined,
          'u1',
          'u1',
        ])
        expect(hits[2]?.node.metadata).toMatchObject({
          file_name: '予算 50% #2.v1.MD',
          url: '/uploads/u1',
        })
      },
    )
  })
}
