import { Events } from './sse.ts'

/** Calls a server's API as one caller. */
export class Client {
  constructor(
    readonly url: string,
    readonly headers: Record<string, string> = {},
  ) {}

  with(headers: Record<string, string>) {
    return new Client(this.url, { ...this.headers, ...headers })
  }

  /** A caller with an anonymous cookie of its own, like a new browser. */
  async visitor() {
    const response = await this.fetch('/api/config')
    return this.with({ cookie: response.headers.getSetCookie()[0]!.split(';')[0]! })
  }

  fetch(path: string, init: RequestInit = {}) {
    return fetch(this.url + path, { ...init, headers: { ...this.headers, ...init.headers } })
  }

  send(method: string, path: string, body?: unknown) {
    const headers = { 'content-type': 'application/json' }
    return this.fetch(path, { method, headers, body: JSON.stringify(body) })
  }

  async json(path: string) {
    return (await this.fetch(path)).json()
  }

  post(body: unknown) {
    return this.send('POST', '/api/chat', body)
  }

  /** Sends a message, and returns its stream unread. */
  async open(body: unknown) {
    const response = await this.post(body)
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`)
    return new Events(response)
  }

  async ask(body: unknown) {
    return (await this.open(body)).end()
  }

  async follow(id: string, headers: Record<string, string> = {}) {
    return new Events(await this.fetch(`/api/chat/${id}/stream`, { headers }))
  }

  cancel(id: string) {
    return this.send('POST', `/api/chat/${id}/cancel`)
  }

  chat(id: string) {
    return this.json(`/api/chats/${id}`)
  }

  /** The text of each message on the chat's selected branch. */
  async texts(id: string): Promise<string[]> {
    return (await this.chat(id)).messages.map(textOf)
  }

  upload(name: string, content: BlobPart) {
    const body = new FormData()
    body.set('file', new File([content], name))
    return this.fetch('/api/files', { method: 'POST', body })
  }
}

export function textOf(message: { parts: { type: string; text?: string }[] }) {
  return message.parts.map((part) => part.text ?? '').join('')
}

export function userMessage(id: string, text: string) {
  return { id, role: 'user', parts: [{ type: 'text', text }] }
}

/** The body that replies to a chat's open question. */
export function reply(id: string, data: unknown) {
  return { id, message: { role: 'user', parts: [{ type: 'data-human_response', data }] } }
}

export async function refusal(pending: Response | Promise<Response>) {
  const response = await pending
  return { status: response.status, ...(await response.json()).error }
}
