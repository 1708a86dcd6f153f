import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { artifactSchema } from '@/lib/protocol/parts.ts'
import { fileNameOf } from '../export/download.ts'
import { nextVersion, readArtifact } from './artifact.ts'
import { previewKind } from './preview/preview-kind.ts'

const code = (file_name: string, language: string, code = '') =>
  readArtifact({ type: 'code', created_at: 1, data: { file_name, language, code } })
const document = (title: string, type: string) =>
  readArtifact({ type: 'document', created_at: 1, data: { title, type, content: '' } })

describe('readArtifact', () => {
  it('shows an unknown type, or a known one with the wrong shape, as data', () => {
    expect(readArtifact({ type: 'bar_chart', data: { bars: [1] } })).toMatchObject({
      kind: 'other',
      title: 'Bar chart',
      text: JSON.stringify({ bars: [1] }, null, 2),
    })
    expect(readArtifact({ type: 'code', data: { code: 7 } }).kind).toBe('other')
  })

  it('reads any JSON into something that can be shown and restored', () => {
    const typed = fc.record({ type: fc.constantFrom('code', 'document'), data: fc.jsonValue() })
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), typed), (value) => {
        const artifact = readArtifact(value)
        expect(artifact.title).not.toBe('')
        expect(artifactSchema.safeParse(nextVersion(artifact)).success).toBe(true)
      }),
    )
  })
})

describe('nextVersion', () => {
  it('changes the text and the time, and keeps the rest', () => {
    const data = {
      title: 'Plan',
      content: 'old',
      type: 'html',
      sources: [{ id: 'n' }],
      tone: 'dry',
    }
    const next = nextVersion(readArtifact({ type: 'document', created_at: 1, data }), 'new')
    expect(next.data).toEqual({ ...data, content: 'new' })
    expect(next.created_at).toBeGreaterThan(1)
  })
})

it.each([
  [code('src/app.py', 'python'), 'app.py'],
  [code('solver', 'Python'), 'solver.py'],
  [code('Dockerfile', 'docker'), 'Dockerfile'],
  [code('', 'plaintext'), 'Untitled code.txt'],
  [document('Q1/Q2: 予算 v1.2', 'markdown'), 'Q1 Q2 予算 v1.2.md'],
  [document('page.html', 'html'), 'page.html'],
  [readArtifact({ type: 'chart', data: {} }), 'Chart.json'],
])('names download %#', (artifact, name) => {
  expect(fileNameOf(artifact)).toBe(name)
})

it.each([
  [code('index.html', ''), 'html'],
  [code('logo', 'SVG'), 'html'],
  [code('app.tsx', 'typescript'), 'react'],
  [code('app', 'javascript', 'export default () => (\n<p>Hi</p>)'), 'react'],
  [code('sum.ts', 'typescript', 'const first = <T,>(all: Array<T>) => all[0]'), undefined],
  [code('app.py', 'python', 'return <p></p>'), undefined],
  [document('Plan', 'html'), 'document'],
  [document('Plan', 'markdown'), undefined],
])('chooses the preview of artifact %#', (artifact, kind) => {
  expect(previewKind(artifact)).toBe(kind)
})
