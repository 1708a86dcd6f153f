import { expect, type Locator, type Page } from '@playwright/test'

/** The page as a person finds it: by roles and names. */
export class ChatPage {
  readonly page: Page
  readonly box: Locator
  readonly sendButton: Locator
  readonly stopButton: Locator
  readonly canvas: Locator
  readonly sidebar: Locator
  readonly questions: Locator
  readonly answers: Locator
  /** The last answer. */
  readonly answer: Locator

  constructor(page: Page) {
    this.page = page
    this.box = page.getByRole('textbox', { name: 'Message' })
    this.sendButton = page.getByRole('button', { name: 'Send' })
    this.stopButton = page.getByRole('button', { name: 'Stop' })
    this.canvas = page.getByRole('region', { name: 'Canvas' })
    this.sidebar = page.getByRole('navigation', { name: 'Chats' })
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

  async pickWorkflow(title: string): Promise<void> {
    await this.page.getByRole('button', { name: /^Workflow:/ }).click()
    await this.page.getByRole('menuitemradio', { name: title, exact: true }).click()
  }

  /** Sends a message without waiting for its answer. */
  async send(text: string): Promise<void> {
    await this.box.fill(text)
    await this.sendButton.click()
  }

  /** Sends a message and waits until its answer has ended or paused. */
  async ask(text: string): Promise<void> {
    const before = await this.answers.count()
    await this.send(text)
    await expect(this.answers).toHaveCount(before + 1)
    await this.idle()
  }

  async idle(): Promise<void> {
    await expect(this.page.locator('[role=log]')).toHaveAttribute('aria-busy', 'false')
  }
}
