// What the page must bear. The browser tests check the outcome, and the benchmark times it.
import { expect as quickly } from '@playwright/test'
import type { ChatPage } from '../support/chat-page.ts'
import type { Model } from './model.ts'

// The benchmark does not read playwright.config.ts.
const expect = quickly.configure({ timeout: 20_000 })

/** Stores a chat of 500 messages, and gives the steps of using it, in order. */
export async function longChat(chat: ChatPage, model: Model) {
  const { page } = chat
  const messages = Array.from({ length: 499 }, (_, n) => ({
    role: n % 2 ? 'assistant' : 'user',
    content: n % 2 ? `Answer **${n}**, in two parts.\n\n- One point\n- Another` : `Question ${n}`,
  }))
  await chat.open()
  const json = { data: { id: 'long-chat', messages, stream: false } }
  await expect(await page.request.post('./api/chat', json)).toBeOK()
  await page.reload()
  const answer = model.willStream()

  return {
    async open() {
      await chat.sidebar.getByRole('link').click()
      await expect(page.locator('article')).toHaveCount(500)
    },
    async ask() {
      await page.locator('textarea').fill('More')
      await page.keyboard.press('Enter')
      await expect(page.locator('article')).toHaveCount(502)
    },
    async stream(words: number) {
      for (let n = 0; n < words; n++) {
        answer.write(` word${n}`)
        await page.waitForFunction(
          (word) => document.querySelector('article:last-of-type')?.textContent.endsWith(word),
          `word${n}`,
          { polling: 50 },
        )
      }
      answer.end()
    },
  }
}

export async function openCanvas(chat: ChatPage): Promise<void> {
  const document = { title: 'Notes', content: 'Some notes', type: 'markdown' }
  const artifact = {
    type: 'data-artifact',
    data: { type: 'document', created_at: 1, data: document },
  }
  await chat.open('Parts')
  await chat.ask(JSON.stringify([artifact]))
  await expect(chat.canvas).toContainText('Some notes')
  await chat.pickWorkflow('Agent')
}

/** Streams 10,000 letters one by one, types an x after each thousand, and waits for the exact text. */
export async function streamLetters(chat: ChatPage, model: Model): Promise<void> {
  const text = Array.from({ length: 2000 }, (_, n) => `${String(n).padStart(4, 'w')}.`).join('')
  const stream = model.willStream()
  await chat.send('Go')
  for (let start = 0; start < text.length; start += 1000) {
    for (const letter of text.slice(start, start + 1000)) stream.write(letter)
    await chat.box.press('x')
  }
  stream.end()
  await expect(chat.answer).toHaveText(text)
}
