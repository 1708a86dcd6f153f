import { fileURLToPath } from 'node:url'
import { describe, expect, it } from 'vitest'
import { catalogueOf } from '../app/_chat/text/catalogues.ts'
import { faultsOf } from '../scripts/texts/check-catalogue.ts'
import { findTexts, textsIn } from '../scripts/texts/find-texts.ts'

// `npx tsx scripts/texts.ts de` prints what is left to translate.
describe('the page', () => {
  const { texts, bypasses } = findTexts(fileURLToPath(new URL('..', import.meta.url)))

  it('says nothing around the catalogue', () => {
    expect(bypasses).toEqual([])
  })

  it.each(['ar', 'de', 'es', 'fr', 'ja', 'zh'])('has all its texts in %s', async (language) => {
    expect(faultsOf(language, await catalogueOf(language), texts)).toEqual([])
  })
})

it('finds the texts of a file, and the words that go around the catalogue', () => {
  const { texts, bypasses } = textsIn(
    'view.tsx',
    `const entry = { label: 'Rename', icon: 'pencil' }
    const view = <p className="muted" title={t('Hi {name}', { name })} aria-label="Note">
      Hello {kind === 'file' ? plural(n, 'a file', '{count} files') : name ?? \`No \${kind}\`}
      · <code>npm start</code> {t(name)}
    </p>`,
  )
  expect(texts).toEqual([
    { key: 'Hi {name}', place: 'view.tsx:2' },
    { key: '{count} files', one: 'a file', place: 'view.tsx:3' },
  ])
  expect(bypasses).toEqual([
    'view.tsx:1: "Rename" is not in t()',
    'view.tsx:2: "Note" is not in t()',
    'view.tsx:3: "Hello" is not in t()',
    'view.tsx:3: "No" is not in t()',
    'view.tsx:4: t(name) needs string literals',
  ])
})

it('tells what a catalogue lacks, has too much of, or gets wrong', () => {
  const { texts } = textsIn('a.ts', `t('Stop'), t('Hi {name}'), plural(n, 'a day', '{count} days')`)
  const german = {
    Stop: 'Stopp',
    'Hi {name}': 'Hallo {name}',
    '{count} days': { one: 'ein Tag', other: '{count} Tage' },
  }
  expect(faultsOf('de', german, texts)).toEqual([])
  expect(faultsOf('ja', { ...german, '{count} days': '{count}日' }, texts)).toEqual([])
  expect(faultsOf('ar', german, texts)).toHaveLength(4)
  expect(
    faultsOf('de', { Old: 'Alt', 'Hi {name}': 'Hallo {Name}', '{count} days': 'Tage' }, texts),
  ).toEqual([
    '"Stop" is missing',
    '"Hi {name}" has the placeholders [{Name}], not [{name}]',
    '"{count} days" lacks the form "one"',
    '"{count} days" has the placeholders [], not [{count}]',
    '"Old" is no text of the page',
  ])
})
