import { expect, it } from 'vitest'
import { byFolder, commonFolder, encodePath, foldersAbove, isHidden, toFolder } from './paths.ts'

it.each([
  ['', ''],
  [' / ', ''],
  ['hr', 'hr/'],
  [' /hr// 2027 /', 'hr/2027/'],
  ['hr\\pay', 'hr/pay/'],
  ['v1.2', 'v1.2/'],
  ['..', undefined],
  ['hr/ ../x', undefined],
  ['.git', undefined],
])('reads the typed folder %j as %j', (typed, folder) => {
  expect(toFolder(typed)).toBe(folder)
})

it('hides what a file manager hides', () => {
  expect(['.env', 'a/.git/b', 'a.b/c.md'].map(isHidden)).toEqual([true, true, false])
})

it('keeps a name whole in a URL', () => {
  expect(encodePath('a b/100% #1?.md')).toBe('a%20b/100%25%20%231%3F.md')
})

it('finds the folders of paths', () => {
  expect(foldersAbove('a/b/')).toEqual(['a/b/', 'a/'])
  expect(commonFolder(['a/b/1', 'a/bc/2'])).toBe('a/')
  expect(commonFolder(['a/1', '2'])).toBe('')
})

it('gathers the files of a folder that sort apart', () => {
  const groups = byFolder(['a/1', 'b.md', 'c/1', 'd.md'].map((path) => ({ path })))
  expect(groups.map(([folder, files]) => `${folder}${files.length}`)).toEqual(['2', 'a/1', 'c/1'])
})
