import { expect, it } from 'vitest'
import { readArtifact } from '../canvas/artifact.ts'
import { toSourceNode } from '../sources/source-nodes.ts'
import { citingText, portableText } from './portable-text.ts'

const cited = [toSourceNode({ id: 'a', fileName: '<b>*x*.md', url: 'https://example.com/x' })]
const document = (type: string, content: string) =>
  readArtifact({ type: 'document', data: { title: 'T', type, content } })

it('numbers the citations of an HTML document outside its code, and lists them in its body', () => {
  const page = document('html', '<body>Yes [citation:a]<code>[citation:b]</code></body>')
  expect(citingText(page)).toBe('[citation:a]')
  expect(portableText(page, cited)).toBe(
    '<body>Yes [1]<code>[citation:b]</code>\n<p>Sources:</p>\n' +
      '<ol><li>&#60;b&#62;*x*.md, https://example.com/x</li></ol>\n</body>',
  )
})

it("keeps a source's name from becoming Markdown, and leaves code alone", () => {
  expect(portableText(document('markdown', 'Yes [citation:a]'), cited)).toContain(
    '1. \\<b>\\*x\\*.md',
  )
  const code = readArtifact({ type: 'code', data: { code: '"[citation:a]"' } })
  expect(portableText(code, cited)).toBe('"[citation:a]"')
})
