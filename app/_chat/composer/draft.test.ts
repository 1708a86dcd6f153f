import { beforeEach, expect, test, vi } from 'vitest'
import { Conversation } from '../conversation/conversation.ts'
import { Draft } from './draft.ts'

/** Each upload ends with the next of these statuses. At 0, it ends with no response. */
let statuses: number[] = []

class Upload {
  upload = {}
  status = statuses.shift()
  responseText = '{ "name": "a.txt" }'
  responseURL = 'http://127.0.0.1/api/files'
  onload = () => {}
  onerror = () => {}
  open() {}
  getResponseHeader = () => null
  send = () => queueMicrotask(this.status ? this.onload : this.onerror)
}

beforeEach(() => {
  vi.useFakeTimers()
  vi.stubGlobal('XMLHttpRequest', Upload)
  vi.stubGlobal('fetch', async () => Response.json({ status: 'ok' }))
})

async function attach(file = new File(['Words'], 'a.txt')) {
  const draft = new Draft(new Conversation(crypto.randomUUID()))
  draft.attach([file], 100)
  await vi.advanceTimersByTimeAsync(60_000)
  return draft.getState().attachments[0]
}

test('a file is sent again once the server is back', async () => {
  statuses = [502, 201]
  expect(await attach()).toMatchObject({ upload: { name: 'a.txt' }, problem: undefined })
})

test('a file that always fails, while the server is well, is not sent for ever', async () => {
  statuses = [504, 504, 504, 201]
  expect((await attach())?.problem).toContain('cannot be reached')
  expect(statuses).toEqual([201])
})

test('a file that the browser cannot read is not taken for an outage', async () => {
  statuses = [0, 201]
  const gone = new File(['Words'], 'a.txt')
  gone.slice = () => Object.assign(new Blob(), { text: () => Promise.reject(new Error('Gone')) })
  expect((await attach(gone))?.problem).toContain('could not read')
})
