import { expect, it } from 'vitest'
import * as root from '../index.ts'
import * as compat from './index.ts'

it('exports every name of the root', () => {
  expect(Object.keys(compat)).toEqual(expect.arrayContaining(Object.keys(root)))
})

it("counts an event as the root's of the same name", () => {
  const shown = compat.sourceEvent.with({ type: 'sources', data: { nodes: [] } })
  expect(root.sourceEvent.include(shown)).toBe(true)
  expect(compat.sourceEvent.include(root.toSourceEvent([]))).toBe(true)
})

it('keeps the payload of an event as it was made', () => {
  const payload = { type: 'stage', data: 1 }
  expect(compat.workflowEvent<typeof payload>().with(payload).data).toBe(payload)
})

it('says that a linked file has no path, and still lets it be copied', () => {
  const link = { type: 'file', url: '/api/files/data/a.csv', filename: 'a.csv' }
  const { attachments } = compat.toServerMessage({ role: 'user', parts: [link] })
  expect(() => attachments[0]?.path).toThrow('"a.csv" is a link')
  expect(structuredClone(attachments)).toMatchObject([{ type: 'data-file', url: link.url }])
  expect(compat.extractFileAttachments([{ role: 'user', parts: [link] }])).toEqual([])
})

it.each([undefined, null, {}, { messages: [] }])('finds no artifact in %j', (body) => {
  expect(compat.extractLastArtifact(body)).toBeUndefined()
})
