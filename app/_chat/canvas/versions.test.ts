import { describe, expect, it } from 'vitest'
import { collectVersions, type Message, type Part } from './versions.ts'

const note = (title: string, content: string, id?: string): Part => ({
  type: 'data-artifact',
  id,
  data: { type: 'document', created_at: 1, data: { title, content, type: 'markdown' } },
})
const answer = (id: string, ...parts: Part[]): Message => ({ id, role: 'assistant', parts })

describe('collectVersions', () => {
  it('numbers the versions of each artifact on their own', () => {
    const code = { type: 'code', data: { file_name: 'Plan', code: 'x', language: 'python' } }
    const messages = [
      answer('a', note('Plan', 'red'), note('Memo', 'hello')),
      answer(
        'b',
        { type: 'data-artifact', data: code },
        note('Plan', 'green'),
        note('Plan', 'blue', 'edit-1'),
      ),
    ]
    expect(
      collectVersions(messages, false).map((each) => [each.text, each.number, each.byUser]),
    ).toEqual([
      ['red', 1, false],
      ['hello', 1, false],
      ['x', 1, false],
      ['green', 2, false],
      ['blue', 3, true],
    ])
  })

  it('keeps the id of a version while its text and title stream in', () => {
    const [early] = collectVersions([answer('a', note('Pl', '', 'doc'))], true)
    const [late] = collectVersions([answer('a', note('Plan', 'red', 'doc'))], true)
    expect(late?.id).toBe(early?.id)
  })

  it('takes the same part id in a later answer as a new version', () => {
    const messages = [
      answer('a', note('Plan', 'red', 'doc')),
      answer('b', note('Plan', 'green', 'doc')),
    ]
    expect(collectVersions(messages, false).map(({ number }) => number)).toEqual([1, 2])
  })

  it('counts an edit once, wherever it is filed', () => {
    const edit = note('Plan', 'mine', 'edit-1')
    expect(collectVersions([answer('a', edit), answer('b', edit)], false)).toHaveLength(1)
  })

  it('groups by identity, under any title, and joins the versions that had none', () => {
    const as = (artifact_id: string, title: string): Part => {
      const part = note(title, '')
      return { ...part, data: { ...Object(part.data), artifact_id } }
    }
    const parts = [note('Plan', ''), as('other', 'Plan'), as('document:Plan', 'Scheme')]
    expect(collectVersions([answer('a', ...parts)], false).map(({ number }) => number)).toEqual([
      1, 1, 2,
    ])
  })

  it('marks as unfinished what a stopped answer was still writing', () => {
    const cutOff = (...parts: Part[]): boolean[] =>
      collectVersions([{ ...answer('a', ...parts), metadata: { status: 'cancelled' } }], false).map(
        ({ unfinished }) => unfinished,
      )
    const streamed = note('Plan', 're', 'doc')
    const done = { ...streamed, data: { ...Object(streamed.data), write_state: 'done' } }
    expect(cutOff(streamed, note('Plan', 'mine', 'edit-1'))).toEqual([true, false])
    expect(cutOff(streamed, { type: 'text' })).toEqual([false])
    expect(cutOff(note('Plan', 'sent whole'))).toEqual([false])
    expect(cutOff(done)).toEqual([false])
  })

  it('marks as being written only the artifact that a running answer is at', () => {
    const writing = (streaming: boolean, ...parts: Part[]): string[] =>
      collectVersions([answer('a', note('Plan', 'old')), answer('b', ...parts)], streaming)
        .filter((version) => version.writing)
        .map(({ text }) => text)
    expect(writing(true, note('Plan', 'new'), note('Plan', 'mine', 'edit-1'))).toEqual(['new'])
    expect(writing(true, note('Plan', 'new'), { type: 'text' })).toEqual([])
    expect(writing(false, note('Plan', 'new'))).toEqual([])
  })
})
