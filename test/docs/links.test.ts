import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import { expect, it } from 'vitest'
import { pages, readPage, root, withoutBlocks } from './pages.ts'

/** The anchors that GitHub gives the headings. */
function anchorsOf(page: string): string[] {
  const headings = withoutBlocks(readPage(page)).match(/(?<=^#+ ).+/gm) ?? []
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )
}

function linksOf(page: string): { target: string; anchor?: string }[] {
  const prose = withoutBlocks(readPage(page)).replace(/`[^`\n]*`/g, '')
  const links = prose.match(/(?<=]\()(?!https?:)[^)]+/g) ?? []
  return links.map((link) => {
    const [path, anchor] = link.split('#')
    return { target: path ? posix.join(posix.dirname(page), path) : page, anchor }
  })
}

it.each(pages)('%s links only to files and headings that exist', (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) =>
      !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  )
  expect(broken).toEqual([])
})

it('lists every page in the README', () => {
  const listed = linksOf('README.md').map(({ target }) => target)
  expect(pages.filter((page) => !listed.includes(page))).toEqual(['README.md'])
})
