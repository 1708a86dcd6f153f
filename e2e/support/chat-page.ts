import { expect, type Locator, type Page } from '@playwright/test'
import { isFirefox } from './firefox.ts'

/** The page as a person finds it: by roles and names. */
export class ChatPage {
  readonly page: Page
  readonly box: Locator
  readonly sendButton: Locator
  readonly stopButton: Locator
  readonly canvas: Locator
  readonly sidebar: Locator
  /** What has gone wrong in the chat. */
  readonly alerts: Locator
  readonly questions: Locator
  readonly answers: Locator
  /** The last answer. */
  readonly answer: Locator

  constructor(page: Page) {
    this.page = page
    this.box = page.getByRole('textbox', { name: 'Message' })
    this.sendButton = page.getByRole('button', { name: 'Send', exact: true })
    this.stopButton = page.getByRole('button', { name: 'Stop' })
    this.canvas = page.getByRole('region', { name: 'Canvas' })
    this.sidebar = page.getByRole('navigation', { name: 'Chats' })
    this.alerts = page.getByRole('main').getByRole('alert')
    this.questions = page.locator('article[data-role=user]')
    this.answers = page.locator('article[data-role=assistant]')
    this.answer = this.answers.last()
  }

  /** Opens a new chat, on the workflow with this title if one is given. */
  async open(workflow?: string): Promise<void> {
    await this.page.goto('./')
    await expect(this.box).toBeVisible()
    if (workflow) await this.pickWorkflow(workflow)
  }

  /** The same address in a second tab. With `isDeaf`, that hears nothing of what this one does. */
  async inSecondTab({ isDeaf = false } = {}): Promise<ChatPage> {
    const tab = await this.page.context().newPage()
    if (isDeaf) {
      await tab.addInitScript(() => {
        const listen = EventTarget.prototype.addEventListener
        EventTarget.prototype.addEventListener = function (type, ...rest) {
          const isNews = this instanceof BroadcastChannel || /^(focus|visibilitychange)$/.test(type)
          if (!isNews) listen.call(this, type, ...rest)
        }
      })
    }
    await tab.goto(this.page.url())
    const other = new ChatPage(tab)
    await other.idle()
    return other
  }

  /** Picks an entry of the menu of the sidebar's first chat. */
  async choose(entry: string): Promise<void> {
    await this.sidebar.getByRole('button', { name: 'Chat options' }).first().click()
    await this.page.getByRole('menuitem', { name: entry }).click()
  }

  async pickWorkflow(title: string): Promise<void> {
    await this.page.getByRole('button', { name: /^Workflow:/ }).click()
    await this.page.getByRole('menuitemradio', { name: title, exact: true }).click()
  }

  /** Sends a message without waiting for its answer. */
  async send(text: string): Promise<void> {
    // Over BiDi, `fill` sets the value by script, which React does not take for an edit.
    await (isFirefox(this.page) ? this.box.pressSequentially(text) : this.box.fill(text))
    await this.sendButton.click()
  }

  /** Sends a message and waits until its answer has ended or paused. */
  async ask(text: string): Promise<void> {
    const before = await this.answers.count()
    await this.send(text)
    await expect(this.answers).toHaveCount(before + 1)
    await this.idle()
  }

  /** Waits until a new server has read its documents. */
  async indexed(): Promise<void> {
    await expect(this.page.getByText('Indexing documents')).toBeHidden({ timeout: 60_000 })
  }

  async idle(): Promise<void> {
    await expect(this.page.locator('[role=log]')).toHaveAttribute('aria-busy', 'false')
  }
}
