import { once } from 'node:events'
import { createSocket } from 'node:dgram'
import { type AddressInfo, createServer } from 'node:net'
import type { FrameLocator } from '@playwright/test'
import { type ChatPage, expect, expectAccessible, test } from '../support/index.ts'
import { artifact, button, code, serveDirected } from './director.ts'

// The frame has no origin, so it is the part most likely to lose the key's cookie.
const key = 'a-key-for-this-test'
const { play, start, cue } = serveDirected({ env: { FLOWHOST_API_KEY: key } })

test.beforeEach(async ({ chat, page }) => {
  await page.request.post('api/session', { data: { key } })
  await chat.open()
})

const previewOf = ({ canvas }: ChatPage): FrameLocator =>
  canvas.frameLocator('iframe').locator('iframe').first().contentFrame()

const counter = `
  import { useState } from 'react'
  import { Plus } from 'lucide-react'
  import { Button } from '@/components/ui/button'

  export default function Counter() {
    const [count, setCount] = useState(Number(localStorage.getItem('count')))
    return (
      <form onSubmit={() => setCount(count + 1)}>
        <input aria-label="Name" autoFocus />
        <h1 className="text-[31px]">Cups: {count}</h1>
        <Button><Plus /> Pour</Button>
      </form>
    )
  }`

test('a React component shows as code while written, then runs, also with unsaved edits', async ({
  chat,
  page,
}) => {
  const { canvas } = chat
  const preview = previewOf(chat)
  await start(
    chat,
    code('counter.tsx', counter.slice(0, 150), 'c'),
    { cue: 'rest' },
    code('counter.tsx', counter, 'c'),
  )
  await expect(canvas.getByRole('textbox')).toContainText('useState')
  await chat.box.focus()
  cue('rest')
  await expect(preview.getByRole('heading')).toHaveCSS('font-size', '31px')
  await expect(chat.box).toBeFocused()
  await preview.getByRole('button', { name: 'Pour' }).click()
  await expect(preview.getByRole('heading')).toHaveText('Cups: 1')
  await expectAccessible(page)

  await button(canvas, 'Edit').click()
  await canvas.getByRole('textbox').fill('function App() { return <h1>Mine</h1> }')
  await canvas.getByRole('tab', { name: 'Preview' }).click()
  await expect(preview.getByRole('heading')).toHaveText('Mine')
})

test('compile and runtime errors are shown', async ({ chat, allowErrors }) => {
  allowErrors(/status of 422/, /kettle/)
  const alert = chat.canvas.getByRole('alert')
  await play(chat, code('a.jsx', 'export default () =>\n  <p>Tea</div>'))
  await expect(alert).toContainText('Line 2, column 11')
  await play(chat, code('b.jsx', 'export default () => <p>{kettle.water}</p>'))
  await expect(alert).toContainText('ReferenceError: kettle is not defined')
  await play(chat, code('c.html', '<script>throw new Error("No kettle")</script>'))
  await expect(alert).toContainText('Error: No kettle')
})

test('an HTML page runs its scripts, gets Tailwind without a CDN, and asks before a link leaves', async ({
  chat,
}) => {
  const preview = previewOf(chat)
  const html = `<!doctype html><html><head><script src="http://127.0.0.1:1/cdn.tailwindcss.com"></script></head>
    <body><h1 class="text-[31px]"></h1><a href="http://127.0.0.1:1/away">Away</a>
    <script>document.querySelector('h1').textContent = 6 * 7</script></body></html>`
  await play(chat, code('index.html', html))
  await expect(preview.getByRole('heading')).toHaveText('42')
  await expect(preview.getByRole('heading')).toHaveCSS('font-size', '31px')
  await preview.getByRole('link').click()
  const link = chat.canvas.getByRole('link', { name: 'Open in a new tab' })
  await expect(link).toHaveAttribute('href', 'http://127.0.0.1:1/away')
  await expect(preview.getByRole('heading')).toBeVisible()
})

test('a preview reaches neither the page, our server nor the network', async ({
  chat,
  context,
  baseURL,
  allowErrors,
}) => {
  allowErrors(/./)
  let contacts = 0
  const tcp = createServer((socket) => (contacts++, socket.destroy())).listen(0, '127.0.0.1')
  const udp = createSocket('udp4', () => contacts++).bind(0, '127.0.0.1')
  await Promise.all([once(tcp, 'listening'), once(udp, 'listening')])
  const host = `127.0.0.1:${(tcp.address() as AddressInfo).port}`
  const listener = `http://${host}/`
  const answered: string[] = []
  context.on('response', (response) => void answered.push(response.url()))
  const ownServer = `${baseURL}api/config?from-the-preview`

  try {
    const content = `<link rel="preconnect" href="${listener}"><link rel="stylesheet" href="${listener}">
      <img src="${listener}"><img src="${ownServer}"><iframe src="${listener}"></iframe>
      <script src="${listener}"></script><button onclick="attempt()">Try</button><output></output>
      <script>
        const attempts = {
          page: () => top.document.title,
          outerFrame: () => parent.document.title,
          cookies: () => document.cookie,
          fetch: () => fetch('${listener}', { mode: 'no-cors' }),
          ownServer: () => fetch('${ownServer}', { mode: 'no-cors' }),
          socket: () => new Promise((onopen, onerror) => Object.assign(new WebSocket('ws://${host}'), { onopen, onerror })),
          webRtc: () => new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] }),
          popup: () => open('${listener}').focus(),
          navigatePage: () => (top.location = '${listener}'),
          navigateOuterFrame: () => (parent.location = '${listener}'),
        }
        async function attempt() {
          const worked = []
          for (const [name, run] of Object.entries(attempts)) {
            try { await run(); worked.push(name) } catch {}
          }
          document.querySelector('output').textContent = 'Worked: ' + (worked.join() || 'nothing')
        }
      </script>`
    await play(chat, artifact('document', { title: 'Curious', type: 'html', content }))
    await previewOf(chat).getByRole('button').click()
    await expect(previewOf(chat).getByRole('status')).toHaveText('Worked: nothing')

    const exits = [
      `<script>location = '${listener}'</script>`,
      `<script>location = '${ownServer}'</script>`,
      `<meta http-equiv="refresh" content="0; url=${listener}">`,
      `<form action="${listener}"></form><script>document.forms[0].submit()</script>`,
    ]
    for (const [index, html] of exits.entries()) {
      await play(chat, code(`exit-${index}.html`, html))
      await expect(chat.canvas.getByRole('heading')).toHaveText(`exit-${index}.html`)
      await expect(chat.canvas).toContainText('this was blocked')
    }
    expect(contacts).toBe(0)
    expect(answered).not.toContain(ownServer)
  } finally {
    tcp.close()
    udp.close()
  }
})
