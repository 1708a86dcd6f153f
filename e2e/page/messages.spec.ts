import { expect, expectAccessible, test } from '../support/index.ts'
import { app, model, servePage } from './shared-server.ts'

servePage()

test.describe('message box', () => {
  test('sends on Enter, but not with Shift or while an input method composes', async ({ chat }) => {
    await chat.open()
    await chat.box.fill('にほん')
    await chat.box.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
    await chat.box.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 })
    await chat.box.press('Shift+Enter')
    await expect(chat.box).toHaveValue('にほん\n')
    await chat.box.press('Enter')
    await expect(chat.answers).toHaveText(['You said: にほん'])
    await expect(chat.box).toBeFocused()
  })

  test('uploads picked, dropped and pasted files, and says why it refuses one', async ({
    page,
    chat,
  }) => {
    await chat.open('Documents')
    const text = (name: string, content: string) => ({
      name,
      mimeType: 'text/plain',
      buffer: Buffer.from(content),
    })
    await page
      .locator('input[type=file]')
      .setInputFiles([
        text('予算 50% #2.txt', 'The marmot budget is 4,200 euros.'),
        text('huge.txt', 'x'.repeat(1024 * 1024 + 1)),
        text('empty.txt', ''),
      ])
    await chat.box.evaluate((box) => {
      const holding = (name: string) => {
        const transfer = new DataTransfer()
        transfer.items.add(new File(['Some words'], name))
        return transfer
      }
      box.dispatchEvent(
        new DragEvent('drop', { bubbles: true, dataTransfer: holding('dropped.txt') }),
      )
      box.dispatchEvent(
        new ClipboardEvent('paste', { bubbles: true, clipboardData: holding('pasted.txt') }),
      )
    })
    await expect(page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')).toHaveText([
      '予算 50% #2.txt33 B',
      /huge.txt.*limit of 1 MB/,
      /empty.txt.*is empty/,
      'dropped.txt10 B',
      'pasted.txt10 B',
    ])
    await expectAccessible(page)

    const search = app.model?.requests.length ?? 0
    model.will(
      { toolCalls: [{ name: 'search_documents', args: { query: 'marmot budget' } }] },
      'Found',
    )
    await chat.send('What is the marmot budget?')
    await page.getByRole('button', { name: 'Send anyway' }).click()
    await expect(chat.answer).toContainText('Found')
    await expect(chat.questions).toContainText('huge.txt was not attached. The file is over')
    expect(JSON.stringify(app.model?.requests[search]?.messages)).toContain('huge.txt was not')
    expect(JSON.stringify(app.model?.requests[search + 1]?.messages)).toContain('4,200 euros')
    const link = await chat.questions
      .getByRole('link', { name: '予算 50% #2.txt' })
      .getAttribute('href')
    expect(await (await page.request.get(link ?? '')).text()).toContain('marmot')
  })
})

test.describe('people in the loop', () => {
  const order = (count: number) => ({ name: 'orderChairs', args: { count, colour: 'red' } })

  test('runs a tool with edited arguments, once they fit its schema', async ({
    page,
    chat,
    allowErrors,
  }) => {
    allowErrors(/status of 400/)
    await chat.open()
    model.will(...[30, 40].map((count) => ({ toolCalls: [{ ...order(count), id: 'call_0' }] })))
    await chat.ask('Order chairs')
    const card = page.getByRole('group', { name: 'Run orderChairs?' })
    await card.getByLabel('count').fill('3')
    await page.getByRole('button', { name: 'Regenerate' }).click()
    await expect(card.getByLabel('count')).toHaveValue('40')
    await chat.idle()
    await page.reload()
    await card.getByLabel('count').fill('four')
    await card.getByRole('button', { name: 'Approve' }).click()
    await expect(card.getByRole('alert')).toContainText('count')
    await expectAccessible(page)

    await card.getByLabel('count').fill('4')
    await page.reload()
    await expect(card.getByLabel('count')).toHaveValue('4')
    await card.getByRole('button', { name: 'Approve' }).click()
    await expect(chat.answer).toContainText('Ordered 4 red chairs')
    await expect(page.getByRole('button', { name: 'Approved orderChairs' })).toHaveCount(1)
    await expect(card).toBeHidden()
  })

  test('takes two approvals in any order, and a new question denies an open one', async ({
    page,
    chat,
  }) => {
    await chat.open()
    model.will({ toolCalls: [order(1), order(2)] }, { toolCalls: [order(3)] })
    await chat.ask('Order twice')
    await page.getByRole('button', { name: 'Deny' }).last().click()
    await expect(page.getByRole('button', { name: 'Denied' })).toHaveCount(1)
    await page.getByRole('button', { name: 'Approve', exact: true }).click()
    await expect(page.getByLabel('count')).toHaveValue('3')
    await chat.idle()
    await chat.send('Never mind')
    await expect(chat.answer).toHaveText('You said: Never mind')
    await expect(page.getByRole('button', { name: /^(Approved|Denied)/ })).toHaveText([
      /Approved/,
      /Denied/,
      /Denied/,
    ])
  })

  test('answers a question that has no component, in its form or in the box', async ({
    page,
    chat,
  }) => {
    await chat.open('Question')
    await chat.ask('Book a table')
    const form = page.getByRole('form', { name: 'How many seats?' })
    await chat.send('What is on the menu?')
    await expect(page.getByRole('main').getByRole('alert')).toContainText('A new message cancels')
    await form.getByRole('spinbutton', { name: 'Seats' }).fill('3')
    await form.getByRole('radio', { name: 'terrace' }).check()
    await expectAccessible(page)
    await page.reload()
    await form.getByRole('button', { name: 'Answer' }).click()
    await expect(chat.answer).toHaveText('Booked {"seats":3,"place":"terrace"}')
    await expect(form).toBeHidden()

    await chat.idle()
    await chat.ask('Another')
    await chat.ask('4')
    await expect(chat.answer).toHaveText('Booked {"seats":4}')
  })
})

test.describe('parts', () => {
  test('shows tool cards, and the run in the inspector without payloads', async ({
    page,
    chat,
  }) => {
    await chat.open()
    const toolCalls = ['Lyon', 'Atlantis'].map((town) => ({ name: 'weather', args: { town } }))
    model.will({ toolCalls }, 'Pack a hat.')
    await chat.ask('Weather?')
    await expect(page.getByRole('button', { name: /Failed weather/ })).toBeVisible()
    await page.getByRole('button', { name: /Done weather/ }).click()
    await expect(chat.answer).toContainText('Sunny in Lyon')

    await page.getByRole('button', { name: 'Inspect' }).click()
    const inspector = page.getByRole('region', { name: 'Inspector' })
    await expect(inspector).toContainText('20 in, 10 out')
    await expect(inspector.getByRole('listitem').filter({ hasText: 'weather' })).toHaveCount(2)
    await expect(inspector.getByRole('button')).toHaveCount(0)
    await expectAccessible(page)
  })

  test('shows files, images, suggestions, and unknown or malformed parts', async ({
    page,
    chat,
  }) => {
    app.write('output/dot.svg', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    await chat.open('Parts')
    await chat.ask(
      JSON.stringify([
        { type: 'data-file', data: { filename: 'a.csv', url: '/api/files/output/a.csv' } },
        { type: 'data-image', data: { url: '/api/files/output/dot.svg', alt: 'A dot' } },
        { type: 'data-image', data: { url: 'https://images.example/a.png', alt: 'Remote' } },
        { type: 'data-forecast', data: { high: 21 } },
        { type: 'data-event', data: null },
        { type: 'data-sources', data: { nodes: [null] } },
        { type: 'data-suggested_questions', data: ['["Next"]'] },
      ]),
    )
    await expect(chat.answer.getByRole('link', { name: 'a.csv' })).toHaveAttribute(
      'href',
      '/api/files/output/a.csv',
    )
    await expect(chat.answer.getByAltText('A dot')).toHaveJSProperty('naturalWidth', 9)
    await expect(chat.answer.getByRole('link', { name: 'Remote on images.example' })).toBeVisible()
    await expect(chat.answer).not.toContainText('21')
    await chat.answer.getByRole('button', { name: 'forecast' }).click()
    await expect(chat.answer).toContainText('"high": 21')
    await page.getByRole('list', { name: 'Suggested questions' }).getByRole('button').click()
    await expect(chat.answer).toHaveText('Next')
  })

  test('numbers the citations of known sources, outside code', async ({ page, chat }) => {
    const nodes = ['a', 'b', 'c'].map((id) => ({
      id,
      fileName: `${id}.pdf`,
      text: `Passage ${id}`,
      metadata: { page_number: 2 },
    }))
    const text = '`[citation:c]` B [citation:b], X [citation:x], A [citation:a][citation:b].'
    await chat.open('Parts')
    await chat.ask(JSON.stringify([{ type: 'data-sources', data: { nodes } }, text]))
    await expect(chat.answer.getByRole('paragraph')).toHaveText('[citation:c] B1, X, A21.')
    await expect(page.getByRole('list', { name: 'Sources' }).getByRole('button')).toHaveText([
      '1b.pdfPage 2',
      '2a.pdfPage 2',
      '1 more',
    ])
    await page.getByRole('button', { name: 'Source 1: b.pdf' }).first().press('Tab')
    await expect(page.getByRole('tooltip')).toContainText('Passage a')
    await expectAccessible(page)

    await chat.ask(JSON.stringify(['Earlier [citation:c]']))
    await chat.answer.getByRole('button', { name: 'Source 1: c.pdf' }).click()
    await expect(chat.canvas).toContainText('Passage c')
  })
})

test('a search passes over the markers of citations', async ({ page, chat }) => {
  await chat.open('Parts')
  // The question spells the id with an escape, so only the answer holds it.
  await chat.ask(String.raw`["Stripes [citation:\u007aebra]"]`)
  const found = async (q: string) => (await page.request.get(`api/chats?q=${q}`)).json()
  expect(await found('stripes')).toMatchObject({ chats: [{}] })
  expect(await found('zebra')).toMatchObject({ chats: [] })
})

test.describe('Markdown', () => {
  test('renders tables, code, maths and every script, and prices stay prices', async ({
    page,
    chat,
  }) => {
    await chat.open()
    const blocks = [
      'Tea is $3 and cake is $5, and \\(a^2\\) is a square.',
      '```bash\necho $PATH $HOME\n```',
      '是**结果（近似）**如下',
      'שלום עולם',
      '> ציטוט',
      '1. אחד\n\n2. שניים',
      '| Item | Price |\n|---|--:|\n| Tea | $3 |',
    ]
    model.will(blocks.join('\n\n'))
    await chat.ask('Show me')
    await expect(chat.answer.locator('.katex annotation')).toHaveText(['a^2'])
    await expect(chat.answer).toContainText('Tea is $3 and cake is $5')
    await expect(chat.answer.locator('pre')).toHaveText('echo $PATH $HOME')
    await expect(chat.answer.locator('.hljs-built_in')).toHaveText('echo')
    await expect(chat.answer.locator('strong')).toHaveText('结果（近似）')
    await expect(chat.answer.getByText('שלום עולם')).toHaveCSS('direction', 'rtl')
    for (const role of ['blockquote', 'list'] as const) {
      await expect(chat.answer.getByRole(role)).toHaveCSS('direction', 'rtl')
    }
    await expect(chat.answer.getByRole('cell')).toHaveText(['Tea', '$3'])
    await expectAccessible(page)
  })

  test('leaves scripts, script links and remote images inert', async ({ chat }) => {
    await chat.open()
    model.will(
      '<script>console.error("ran")</script>\n\n<img src=x> [click](javascript:alert(1)) ![chart](//images.example/a.png)',
    )
    await chat.ask('Show me')
    await expect(chat.answer).toContainText('<script>console.error("ran")</script>')
    await expect(chat.answer.locator('script, img')).toHaveCount(0)
    await expect(chat.answer.getByRole('link')).toHaveText(['charton images.example'])
  })
})
