import { describe, expect, it } from 'vitest'
import { findPassage, splitByRanges } from './find-passage.ts'

const found = (text: string, passage: string): string[] =>
  findPassage(text, passage).map(({ start, end }) => text.slice(start, end))

describe('findPassage', () => {
  it('finds a passage that stands in the text as it is', () => {
    expect(found('One. Two (of three). Four.', ' Two (of three).\n')).toEqual(['Two (of three).'])
  })

  it('looks past line breaks, hyphenation, ligatures and case', () => {
    const printed = '(The ﬁrst shear-\n  ing takes\r\nplace in SPRING.)'
    expect(found(`Before. ${printed} After.`, 'The first shearing takes place in spring')).toEqual([
      printed,
    ])
  })

  it('keeps its place after characters that fold to more or less than one letter', () => {
    const text = '🦙🦙 ½ Cre\u0300me ﬃ 한국어. 𠮷野家の牛丼は\n安い。次の文。'
    expect(found(text, '𠮷野家の牛丼は安い')).toEqual(['𠮷野家の牛丼は\n安い。'])
  })

  it('finds rows that were indexed with their column names', () => {
    const rows = Array.from({ length: 500 }, (_, row) => `${row + 1};tea;"${row % 7},50"`)
    const passage = 'id: 480 | item: tea | price: 3,50\nid: 481 | item: tea | price: 4,50'
    expect(found(['id;item;price', ...rows].join('\n'), passage)).toEqual([
      '480;tea;"3,50"\n481;tea;"4,50"',
    ])
  })

  it('finds a table whose cells were joined by bars', () => {
    expect(found('Stock\nSKU-1   A-12   450\nTotal', 'SKU-1 | A-12 | 450')).toEqual([
      'SKU-1   A-12   450',
    ])
  })

  it('marks both columns of a page, but not the caption between them', () => {
    const left = 'Alpacas hum when they are content or curious'
    const right = 'and they spit only when they feel threatened.'
    const caption = 'Figure 12: a herd on the high plains of Peru in winter'
    expect(found(`${right}\n${caption}\n${left}`, `${left} ${right}`)).toEqual([right, left])
  })

  it('bridges a few words that have changed', () => {
    const now = 'A cria weighs about nine kilograms at birth and stands within the hour.'
    expect(found(`Facts. ${now} More facts.`, now.replace('nine', 'seven'))).toEqual([now])
  })

  it('prefers the passage to similar wording elsewhere', () => {
    const rule = (kind: string, limit: string): string =>
      `Every ${kind} must be weighed at the counter and may not exceed ${limit} in any case.`
    const text = [
      rule('letter', 'one pound'),
      'x'.repeat(2000),
      rule('parcel', 'seventy pounds'),
    ].join('\n')
    expect(found(text, `Page 7 ${rule('parcel', 'seventy pounds')}`)).toEqual([
      rule('parcel', 'seventy pounds'),
    ])
  })

  it.each(['', ' … ', 'Llamas guard the herd at night, while the farmer is asleep.'])(
    'finds nothing for %j',
    (passage) => {
      expect(found('At night the farmer counts the herd, and alpacas sleep.', passage)).toEqual([])
    },
  )

  it('copes with a text that is one letter over and over', () => {
    const ranges = findPassage('a'.repeat(200_000), `${'a'.repeat(2000)}b`)
    expect(ranges).toEqual([{ start: 0, end: 2000 }])
  })
})

describe('splitByRanges', () => {
  it('cuts a stretch at the ranges that touch it', () => {
    const ranges = [0, 8, 14, 30].map((start) => ({ start, end: start + 4 }))
    expect(splitByRanges('abcdef', 10, ranges)).toEqual([
      { text: 'ab', marked: true },
      { text: 'cd', marked: false },
      { text: 'ef', marked: true },
    ])
  })
})
