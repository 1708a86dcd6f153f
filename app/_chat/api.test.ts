import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { onUnauthorized, request } from './api.ts'

test("a proxy's sign-in page does not pass for success", async () => {
  const proxy = createServer(({ url }, response) => {
    if (url === '/login') response.writeHead(200, { 'Content-Type': 'text/html' }).end('<form>')
    else response.writeHead(302, { Location: '/login' }).end()
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  const askToSignIn = vi.fn()
  onUnauthorized(askToSignIn)

  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/api/approvals/1`
  await expect(request(url, { method: 'POST', json: {} })).rejects.toThrow('session has ended')
  expect(askToSignIn).toHaveBeenCalledOnce()
})
