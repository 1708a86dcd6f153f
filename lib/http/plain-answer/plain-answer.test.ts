import fc from 'fast-check'
import { expect, it } from 'vitest'
import type { Frame } from '../../chat/stream/answer-writer.ts'
import type { AnswerStatus, MessageMetadata, MessagePart } from '../../protocol/message.ts'
import { PlainAnswer } from './plain-answer.ts'

const audience = {
  baseUrl: 'https://chat.example',
  adviseReply: (response: unknown) => `Send ${JSON.stringify(response)}`,
}
const text = (text: string) => ({ type: 'text', text })
const sources = {
  type: 'data-sources',
  data: {
    nodes: [
      { id: 'a', fileName: 'a.pdf', url: '/api/files/data/a.pdf', metadata: { page_number: 3 } },
      { id: 'b', fileName: 'b.csv', metadata: { row_start: 2, row_end: 9 } },
    ],
  },
} as const

function whole(parts: MessagePart[], status: AnswerStatus = 'completed') {
  const questions = [{ id: 'q', type: 'data-ask' }]
  return PlainAnswer.of(
    { id: 'm', role: 'assistant', parts, metadata: { status, questions } },
    audience,
  )
}

/** What each frame adds, and then what the end does. */
function pieces(frames: Frame[]) {
  const answer = new PlainAnswer(audience)
  return [...frames.map((frame) => answer.write(frame)), answer.end({ status: 'completed' })]
}

const start = (id = 't'): Frame => ({ type: 'text-start', id })
const delta = (delta: string, id = 't'): Frame => ({ type: 'text-delta', id, delta })
const end = (id = 't'): Frame => ({ type: 'text-end', id })

it('numbers citations by first use, lists their sources and drops those never retrieved', () => {
  expect(whole([sources, text('X[citation:b] Y[citation: a][citation:b] Z[citation:c].')])).toBe(
    'X[1] Y[2][1] Z.\n\nSources:\n\n- [1] b.csv, rows 2 to 9\n' +
      '- [2] [a.pdf](https://chat.example/api/files/data/a.pdf), page 3',
  )
})

it('numbers citations in their other spellings', () => {
  const answer = whole([sources, text('X【citation:b】 Y[citation:a, citation:b] Z[citation:c,a]')])
  expect(answer.split('\n')[0]).toBe('X[1] Y[2][1] Z[2]')
})

it('leaves alone what only looks like a citation, and what is code', () => {
  const content = 'a[0] `[citation:a]` [citation:two words]\n```\n[citation:c]\n```\n[citation:'
  expect(whole([sources, text(content)])).toBe(content)
})

const tokens = ['[citation:a]', '[citation: b]', '[citation:c]', '[citation:', '[cit', 'a', '😀']
const content = fc.array(fc.constantFrom(...tokens, '[', ']', ' ', '\n', '`', '```'), {
  maxLength: 30,
})

it('gives the same text wherever deltas are cut, and whenever the sources come', () => {
  fc.assert(
    fc.property(content, fc.array(fc.nat(200)), fc.nat(), (words, cuts, position) => {
      const said = words.join('')
      const bounds = [0, ...cuts.toSorted((a, b) => a - b), Infinity]
      const deltas = bounds.slice(1).map((to, index) => delta(said.slice(bounds[index], to)))
      const frames = [start(), ...deltas, end()]
      frames.splice(position % (frames.length + 1), 0, sources)
      expect(pieces(frames).join('')).toBe(whole([text(said), sources]))
    }),
    { numRuns: 2000 },
  )
})

it('holds back no more than a marker that may be on its way', () => {
  const frames = [sources, start(), delta('One [ci'), delta('tation:c] two [c'), delta('at]')]
  expect(pieces(frames)).toEqual(['', '', 'One ', ' two ', '[cat]', ''])
})

it('keeps apart the texts of steps that write at once', () => {
  const frames = [start('x'), start('y'), delta('A', 'x'), delta('1', 'y'), delta('B', 'x')]
  expect(pieces([...frames, end('x'), delta('2', 'y')]).filter(Boolean)).toEqual([
    'A',
    'B',
    '\n\n1',
    '2',
  ])
})

it('follows the text with the last version of each artifact, with files and with images', () => {
  const artifact = (type: string, data: object) => ({
    type: 'data-artifact',
    id: type,
    data: { type, created_at: 1, data },
  })
  const cited = [{ id: 'z', fileName: 'z.md' }]
  const parts = [
    artifact('document', { title: 'Plan', type: 'markdown', content: 'Draft' }),
    text('Done.'),
    { type: 'data-progress', data: 1 },
    artifact('document', { title: 'Plan', content: 'Go[citation:z]', sources: cited }),
    artifact('code', { file_name: 'a.md', language: 'md', code: '```\nx\n```' }),
    { type: 'data-file', data: { filename: 'r [1].csv', url: '/api/files/output/r (1).csv' } },
    { type: 'data-image', data: { url: 'https://img.example/a.png', alt: 'A chart' } },
    artifact('chart', { points: 2 }),
  ]
  expect(whole(parts).split('\n\n')).toEqual([
    'Done.',
    '**Plan**',
    'Go[1]',
    '**a.md**',
    '````md\n```\nx\n```\n````',
    'File: [r \\[1\\].csv](https://chat.example/api/files/output/r%20%281%29.csv)',
    '![A chart](https://img.example/a.png)',
    '**artifact**',
    expect.stringContaining('"points": 2'),
    'Sources:',
    '- [1] z.md',
  ])
})

it('links only to the web', () => {
  const file = { type: 'data-file', data: { filename: '<b>\nx', url: 'javascript:alert(1)' } }
  expect(whole([file])).toBe('File: \\<b\\> x')
})

it('shows custom parts when they are all there is', () => {
  expect(whole([{ type: 'data-score', data: 7 }])).toBe('**score**\n\n```json\n7\n```')
})

it('shows an open question once, and how to answer it', () => {
  const parts = [text('Wait.'), { type: 'data-progress', data: 1 }, { type: 'data-ask', data: 2 }]
  expect(whole(parts, 'waiting').split('\n\n')).toEqual([
    'Wait.',
    'The workflow has paused, and is waiting for a person to answer.',
    '**ask**',
    '```json\n2\n```',
    'Send "<the answer, as any JSON>"',
  ])
})

it("says what else a run waits for, and gives no advice on someone else's approval", () => {
  const data = { toolCallId: 'c', toolName: 'refund', args: {}, status: 'pending' }
  const metadata = {
    status: 'waiting',
    questions: [{ id: 'q', type: 'data-tool_approval', partId: 'c', forOthers: true }],
    waits: [
      { runId: 'r', kind: 'approval', label: 'refund' },
      { runId: 'r', kind: 'timer', label: '[Remind](x)\n# me', dueAt: 0 },
    ],
  } satisfies MessageMetadata
  const parts: MessagePart[] = [{ type: 'data-tool_approval', id: 'c', data }]
  expect(PlainAnswer.of({ id: 'm', role: 'assistant', parts, metadata }, audience)).toBe(
    [
      'The workflow is waiting for:\n',
      "- Someone else's approval: refund",
      '- A timer: \\[Remind\\](x) # me, until 1970-01-01T00:00:00.000Z\n',
      'Its outcome will arrive in the chat, and at GET https://chat.example/api/runs/r',
    ].join('\n'),
  )
})
