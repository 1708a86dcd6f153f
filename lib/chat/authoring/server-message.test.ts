import { resolve } from 'node:path'
import { expect, it } from 'vitest'
import { toServerMessage } from './server-message.ts'
import { toSourceNode } from './sources.ts'

const artifact = (type: string, created_at: number) => ({ type, created_at, data: {} })

it('finds the last artifact of a type, and passes over malformed ones', () => {
  const versions = [artifact('code', 1), artifact('code', 2), artifact('document', 3), 'junk']
  const parts = versions.map((data) => ({ type: 'data-artifact', data }))
  const message = toServerMessage({ role: 'assistant', parts })
  expect(message.artifacts).toEqual(versions.slice(0, 3))
  expect(message.getLastArtifact('code')).toEqual(artifact('code', 2))
  expect(message.getLastArtifact()).toEqual(artifact('document', 3))
})

it('reads attachments in either shape, replies and text', () => {
  const id = `${'a'.repeat(32)}.pdf`
  const file = {
    filename: 'a.pdf',
    mediaType: 'application/pdf',
    url: `/api/files/output/uploads/${id}`,
  }
  const reply = { type: 'data-human_response', data: 'yes' }
  const parts = [
    { type: 'file', ...file },
    { type: 'data-file', data: file },
    reply,
    { type: 'text', text: 'hi' },
  ]
  const message = toServerMessage({ role: 'user', parts })
  expect(message.attachments).toEqual(Array(2).fill({ ...file, id, data: file }))
  expect(message.humanResponse).toEqual([reply])
  expect(message.llamaindexMessage).toEqual({ role: 'user', content: 'hi' })
})

it('links a source to its file only if that is served, and never shows where the disk has it', () => {
  const source = (file_path: string) =>
    toSourceNode({ node: { id_: 'n', metadata: { file_path } } })
  expect(source(resolve('data/a/notes.md'))).toMatchObject({
    url: '/api/files/data/a/notes.md',
    filePath: 'data/a/notes.md',
    metadata: { file_path: 'data/a/notes.md' },
  })
  expect(source(resolve('data-private/notes.md'))).toMatchObject({ url: '', filePath: 'notes.md' })
})
