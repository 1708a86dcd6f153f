import { afterEach, expect, test, vi } from 'vitest'
import { type FileReader, JSONReader, registerReader } from './index.ts'
import { readerVersion } from './reader-version.ts'

afterEach(() => vi.unstubAllEnvs())

function versionWith(reader: FileReader): string {
  const remove = registerReader('.json', reader)
  const version = readerVersion('a.json')
  remove()
  return version
}

test('a registered reader is known by its version, or else by its source and options', () => {
  const versions = [
    readerVersion('a.json'),
    versionWith(() => 'one'),
    versionWith(() => 'two'),
    versionWith({ version: 1, loadData: () => 'one' }),
    versionWith({ version: 2, loadData: () => 'one' }),
    versionWith(new JSONReader({ textFields: ['a'] })),
    versionWith(new JSONReader({ textFields: ['b'] })),
  ]
  expect(new Set(versions).size).toBe(versions.length)
  expect(versionWith({ version: 1, loadData: () => 'tidied' })).toBe(versions[3])
})

test('the languages of OCR count only for files that can hold a scan', () => {
  const names = ['a.pdf', 'a.PNG', 'a.msg', 'a.docx', 'a.xlsx']
  const before = names.map(readerVersion)
  vi.stubEnv('OCR_LANGUAGES', 'eng,deu')
  expect(names.map((name, at) => readerVersion(name) !== before[at])).toEqual([
    true,
    true,
    true,
    true,
    false,
  ])
})
