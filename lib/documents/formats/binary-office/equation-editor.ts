import { skip } from '../../skipped.ts'
import { finished, fraction, matrix, overlined, root, scripted } from '../inline/notation.ts'
import { shownIn } from '../inline/symbol-fonts.ts'
import { Cursor } from './cursor.ts'

const record = {
  end: 0,
  line: 1,
  character: 2,
  template: 3,
  pile: 4,
  matrix: 5,
  accent: 6,
  ruler: 7,
  font: 8,
  size: 9,
}
/** The brackets of the first templates, by their number. */
const fences = ['⟨⟩', '()', '{}', '[]', '||', '‖‖', '⌊⌋', '⌈⌉', '[[', ']]', '][', '[)', '(]']
const accents = new Map([
  [2, '\u0307'],
  [3, '\u0308'],
  [5, '′'],
  [6, '″'],
  [8, '\u0303'],
  [9, '\u0302'],
  [10, '\u0338'],
  [11, '\u20d7'],
  [17, '\u0305'],
])

/** An equation of Office's old Equation Editor, from its stream in the format MTEF 3. */
export function readEquationObject(stream: Buffer): string {
  const cursor = new Cursor(stream, stream.readUInt16LE(0))
  if (cursor.bytes(5)[0] !== 3) {
    throw skip('unsupported-format', 'It is a MathType equation. Convert it to an Office equation.')
  }
  return finished(readList(cursor).join(''))
}

/** The records up to the next end mark, each as text. */
function readList(cursor: Cursor): string[] {
  const items: string[] = []
  while (cursor.left > 0) {
    const tag = cursor.byte()
    const [type, options] = [tag & 15, tag >> 4]
    if (type === record.end) break
    // A shift by hand, which is stored a second time if it is large.
    if (options & 8 && type < record.ruler && cursor.word() === 0x8080) cursor.long()
    const item = readRecord(cursor, type, options)
    if (item !== undefined) items.push(item)
  }
  return items
}

function readRecord(cursor: Cursor, type: number, options: number): string | undefined {
  switch (type) {
    case record.line:
      if (options & 4) cursor.word()
      return options & 1 ? '' : readList(cursor).join('')
    case record.character: {
      cursor.byte()
      const character = shownIn(String.fromCharCode(cursor.word()), undefined).replace(
        /\p{Co}/u,
        ' ',
      )
      return character + (options & 2 ? readList(cursor).join('') : '')
    }
    case record.template:
      return template(cursor.bytes(3), readList(cursor))
    case record.pile:
      cursor.word()
      return readList(cursor).join('; ')
    case record.matrix: {
      const [, , , height = 0, width = 0] = cursor.bytes(5)
      cursor.bytes(Math.ceil((height + 1) / 4) + Math.ceil((width + 1) / 4))
      const cells = readList(cursor)
      return matrix(
        Array.from({ length: height }, (_, row) => cells.slice(row * width, (row + 1) * width)),
      )
    }
    case record.accent:
      return accents.get(cursor.byte())
    case record.ruler:
      return void cursor.bytes(cursor.byte() * 3)
    case record.font:
      for (cursor.word(); cursor.byte() !== 0;);
      return undefined
    case record.size: {
      const kind = cursor.byte()
      return void cursor.bytes(kind === 101 ? 2 : kind === 100 ? 3 : 1)
    }
  }
}

function template(
  [selector = 0, variation]: Buffer,
  [first = '', second = '', third = '', sign]: string[],
): string {
  const [open = '', close = ''] = fences[selector] ?? ''
  if (open) return (variation === 2 ? '' : open) + first + (variation === 1 ? '' : close)
  if (selector === 13) return root(first, second)
  if (selector === 14 || selector === 41) return fraction(first, second)
  // Scripts follow what they belong to, or stand before it.
  if (selector === 15 || selector === 44) return scripted('', first, second)
  if (selector === 17) return overlined(first)
  if (selector === 39) return scripted(first, second, third)
  const usualSign =
    selector >= 21 && selector <= 26
      ? '∫'
      : selector >= 29 && selector <= 38
        ? '∑∑∏∏∐∐⋃⋃⋂⋂'[selector - 29]
        : sign
  return usualSign
    ? `${scripted(usualSign, second, third)} ${first}`
    : [first, second, third].join(' ')
}
