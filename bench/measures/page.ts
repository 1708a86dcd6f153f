import { chromium, type Page } from '@playwright/test'
import { Model } from '../../e2e/page/model.ts'
import { longChat, openCanvas, streamLetters } from '../../e2e/page/heavy-chats.ts'
import { App } from '../../e2e/support/app.ts'
import { ChatPage } from '../../e2e/support/chat-page.ts'
import { launchOptions } from '../../e2e/support/chromium.ts'
import { type Figure, show } from '../figures.ts'

/** The processor time that the page's main thread spends during `action`, in milliseconds. */
async function processorTime(page: Page, action: () => Promise<unknown>): Promise<number> {
  const session = await page.context().newCDPSession(page)
  await session.send('Performance.enable', { timeDomain: 'threadTicks' })
  const read = async (): Promise<number> => {
    const { metrics } = await session.send('Performance.getMetrics')
    return (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN) * 1000
  }
  const start = await read()
  await action()
  return (await read()) - start
}

async function inLongChat(chat: ChatPage, model: Model): Promise<Figure> {
  const steps = await longChat(chat, model)
  const opening = await processorTime(chat.page, steps.open)
  await steps.ask()
  const updates = 20
  const each = (await processorTime(chat.page, () => steps.stream(updates))) / updates
  return {
    measure: 'Each update of the page in a chat of 500 messages',
    result: `${show(each)} ms (opening it: ${show(opening)} ms)`,
    target: 'under 50 ms',
    met: each < 50,
  }
}

async function besideCanvas(chat: ChatPage, model: Model): Promise<Figure> {
  await openCanvas(chat)
  const total = await processorTime(chat.page, () => streamLetters(chat, model))
  return {
    measure: '10,000 one-letter deltas in the page, with the canvas open',
    result: `${show(total)} ms`,
    target: 'under 5,000 ms',
    met: total < 5000,
  }
}

export async function* page(): AsyncGenerator<Figure> {
  const model = new Model()
  const app = new App({ entry: 'e2e/page/server.ts', copy: ['layout'], model: model.script })
  const browser = await chromium.launch(launchOptions)
  try {
    await app.open()
    for (const measure of [inLongChat, besideCanvas]) {
      const tab = await browser.newPage({
        baseURL: app.url,
        viewport: { width: 1280, height: 800 },
        reducedMotion: 'reduce',
      })
      yield await measure(new ChatPage(tab), model)
      await tab.close()
    }
  } finally {
    await Promise.all([browser.close(), app.close()])
  }
}
