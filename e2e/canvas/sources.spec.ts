import iconv from 'iconv-lite'
import {
  paragraph,
  relationships,
  sheetData,
  wordFile,
  workbookFile,
  zipFile,
} from '../../lib/documents/fixtures/archives.ts'
import { latinText, pdfFile, verticalText } from '../../lib/documents/fixtures/pdf.ts'
import { type ChatPage, expect, expectAccessible, test } from '../support/index.ts'
import { artifact, button, serveDirected, type Step } from './director.ts'

const handbook = pdfFile([
  [latinText(72, 700, 'A handbook of alpacas')],
  [
    latinText(72, 700, 'Care through the year'),
    latinText(72, 90, 'Wait for warmth. The first shear-'),
    latinText(72, 78, 'ing takes place in spring. Then rest.'),
  ],
  [verticalText(300, 700, '春に毛を刈る')],
])
const slide = (text: string) => `<p:sp><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:sp>`
const talk = zipFile({
  'ppt/presentation.xml':
    '<p:presentation><p:sldIdLst><p:sldId r:id="rId1"/><p:sldId r:id="rId2"/></p:sldIdLst></p:presentation>',
  'ppt/_rels/presentation.xml.rels': relationships(['slide', 'one.xml'], ['slide', 'two.xml']),
  'ppt/one.xml': slide('Welcome'),
  'ppt/two.xml': slide('Wool is warm.') + slide('Thank you'),
})
const filler = Array.from({ length: 300 }, (_, line) => `Line ${line} says nothing.`).join('\n')

const { play } = serveDirected({
  files: {
    'output/予算 50% #2.PDF': handbook,
    'output/notes.md': `${filler}\nAlpacas hum\r\nwhen content.\n${filler}`,
    'output/prices.csv': iconv.encode('item;price\nthé;3,00 €\ncrème;2,50 €\n', 'windows-1252'),
    'output/slides.pptx': 'not for the browser',
    'output/talk.pptx': talk,
    'output/rules.docx': wordFile(paragraph('Shut the gate.') + paragraph('Feed them twice.')),
    'output/herd.xlsx': workbookFile({
      Old: sheetData(['name', 'age'], ['Paco', 3]),
      New: sheetData(['name', 'age'], ['Luna', 5], ['Paco', 3]),
    }),
    'output/guide.html': `<h1>Guide</h1><p>${filler}</p><h2>Food</h2><p>They eat <b>hay</b>.</p>`,
    'output/huge.txt': 'words '.repeat(1_000_000),
    'output/broken.pdf': 'not a PDF',
  },
})
test.beforeEach(({ chat }) => chat.open())

function source(id: string, fileName: string, text: string, metadata: object = {}) {
  const url = `/api/files/output/${encodeURIComponent(fileName)}`
  return { id, fileName, text, metadata, url, filePath: `output/${fileName}`, score: 1 }
}

const shearing = source(
  'shearing',
  '予算 50% #2.PDF',
  'The first shearing takes place in spring.',
  { page_number: 2 },
)
const humming = source('humming', 'notes.md', 'Alpacas hum when content.')

function citing(...nodes: { id: string }[]): Step[] {
  const letters = nodes.map(({ id }) => `A fact [citation:${id}].`).join(' ')
  return [{ type: 'data-sources', data: { nodes } }, { letters }]
}

const openSource = ({ answer }: ChatPage, number: number): Promise<void> =>
  button(answer, new RegExp(`^Source ${number}:`))
    .first()
    .click()

test('a PDF opens on the cited page, at the highlighted passage', async ({ chat, page }) => {
  const { canvas } = chat
  await page.setViewportSize({ width: 1280, height: 500 })
  await play(chat, ...citing(shearing, source('spring', shearing.fileName, '春に毛を刈る')))
  await openSource(chat, 1)
  await expect(canvas).toContainText('Page 2 of 3')
  await expect(canvas.locator('mark:visible')).toHaveText([
    'The first shear-',
    'ing takes place in spring.',
  ])
  await expect(canvas.locator('mark:visible').first()).toBeInViewport()
  await expectAccessible(page)

  await button(canvas, 'Previous page').click()
  await expect(canvas).toContainText('A handbook of alpacas')
  await button(canvas, 'Cited page').click()
  await button(canvas, 'Zoom in').click()
  await expect(canvas.locator('mark:visible').first()).toBeInViewport()

  // This one has no page number, and its font needs a character map.
  await openSource(chat, 2)
  await expect(canvas).toContainText('Page 3 of 3')
  await expect(canvas.locator('mark:visible')).toHaveText('春に毛を刈る')
})

test('a text file is scrolled to the passage, whatever its encoding', async ({ chat, page }) => {
  const mark = chat.canvas.locator('mark:visible')
  await play(chat, ...citing(humming, source('row', 'prices.csv', 'item: crème | price: 2,50 €')))
  await openSource(chat, 1)
  await expect(mark).toHaveText('Alpacas hum when content.')
  await expect(mark).toBeInViewport()
  await openSource(chat, 2)
  await expect(mark).toContainText('crème;2,50')
  await expect(chat.canvas).toContainText('thé;3,00 €')
  await expectAccessible(page)
})

test('Office files, pages and calculations open at what was cited', async ({ chat, page }) => {
  const { canvas } = chat
  const mark = canvas.locator('mark:visible')
  const used_rows = {
    columns: ['name', 'age'],
    rows: [{ number: 2, cells: ['Paco', '3'] }],
    count: 1,
  }
  await play(
    chat,
    ...citing(
      source('row', 'herd.xlsx', 'name: Paco | age: 3', { sheet: 'New', row_start: 2 }),
      source('hay', 'guide.html', 'They eat hay.', { heading_path: 'Guide > Food' }),
      source('sum', 'herd.xlsx', 'Calculated sum(age) over 1 of 2 rows: 2\n\nsum(age)\n3', {
        calculation: true,
        used_rows,
      }),
      source('rule', 'rules.docx', 'Feed them twice.'),
      source('wool', 'talk.pptx', 'Wool is warm.', { slide_number: 2 }),
    ),
  )
  await openSource(chat, 1)
  await expect(canvas).toContainText('New · Row 2')
  await expect(canvas.getByRole('table').last().locator('mark:visible')).toHaveText(['Paco', '3'])
  await expect(mark).toHaveCount(2)
  await expectAccessible(page)

  await openSource(chat, 2)
  await expect(mark).toHaveText('They eat hay.')
  await expect(mark).toBeInViewport()
  await expect(canvas.getByRole('heading', { name: 'Food' })).toBeVisible()

  await openSource(chat, 3)
  await expect(canvas.getByRole('table', { name: 'Result' }).getByRole('cell')).toHaveText('3')
  const rows = canvas.getByRole('table', { name: 'The rows used' })
  await expect(rows.getByRole('cell')).toHaveText(['2', 'Paco', '3'])

  await openSource(chat, 4)
  await expect(mark).toHaveText('Feed them twice.')
  await expect(canvas).toContainText('Shut the gate.')
  await openSource(chat, 5)
  await expect(mark).toHaveText('Wool is warm.')
  await expect(canvas).toContainText(/Slide 2.*Thank you/s)
})

test('a file that cannot be shown still gives its passage', async ({ chat, page, allowErrors }) => {
  allowErrors(/status of 404/)
  const { canvas } = chat
  await play(
    chat,
    ...citing(
      source('slide', 'slides.pptx', 'Sales doubled.', { slide_number: 4 }),
      source('gone', 'gone.pdf', 'It was here.'),
      source('broken', 'broken.pdf', 'It was whole.'),
      source('changed', 'notes.md', 'Llamas guard the herd at night.'),
      source('huge', 'huge.txt', 'words words'),
    ),
  )
  await openSource(chat, 1)
  await expect(canvas).toContainText('Slide 4')
  await expect(canvas.getByRole('blockquote')).toHaveText('Sales doubled.')
  const link = canvas.getByRole('link', { name: 'Download the file' })
  const [download] = await Promise.all([page.waitForEvent('download'), link.click()])
  expect(download.suggestedFilename()).toBe('slides.pptx')

  const reasons = [
    'no longer on the server',
    'cannot be shown',
    'was not found here',
    'larger than 5 MB',
  ]
  const passages = [
    'It was here.',
    'It was whole.',
    'Llamas guard the herd at night.',
    'words words',
  ]
  for (const [index, reason] of reasons.entries()) {
    await openSource(chat, index + 2)
    await expect(canvas).toContainText(reason)
    await expect(canvas.getByRole('blockquote')).toHaveText(passages[index] ?? '')
  }
})

test('citations work inside Markdown and HTML documents', async ({ chat }) => {
  const { canvas } = chat
  const content = 'They hum [citation:humming].'
  await play(
    chat,
    artifact('document', { title: 'Report', type: 'markdown', content, sources: [humming] }),
  )
  const citation = button(canvas, 'Source 1: notes.md')
  await citation.press('Enter')
  await expect(canvas.locator('mark:visible')).toBeInViewport()
  await button(canvas, 'Back to Report').press('Enter')
  await expect(citation).toBeFocused()

  await play(
    chat,
    { type: 'data-sources', data: { nodes: [humming] } },
    artifact('document', { title: 'Page', type: 'html', content: `<p>${content}</p>` }),
  )
  const frame = canvas.frameLocator('iframe').locator('iframe').first().contentFrame()
  await frame.getByRole('button', { name: 'Source 1: notes.md' }).click()
  await expect(canvas.locator('mark:visible')).toBeInViewport()
})
