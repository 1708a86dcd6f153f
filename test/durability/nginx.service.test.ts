import { spawn } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { ChatServer, type ChatServerOptions } from '../../lib/index.ts'
import { gate, oneStep, say } from '../chat-workflows.ts'
import { Client, textOf } from '../client.ts'
import { freePort } from '../free-port.ts'
import { temporaryProject } from '../temporary-folder.ts'

const idleLimitSeconds = 2
const heartbeatMs = 100

/** A real server behind nginx, with its default buffering, gzip for all, and a short idle limit. */
async function behindNginx(options: ChatServerOptions) {
  const folder = temporaryProject()
  const { url, close } = await new ChatServer({
    ...options,
    port: 0,
    limits: { heartbeatMs },
  }).start()
  onTestFinished(close)
  const port = await freePort()
  writeFileSync(
    'nginx.conf',
    `daemon off; master_process off; pid nginx.pid; events {}
     http {
       access_log off;
       ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
       gzip on; gzip_types *; gzip_proxied any; gzip_min_length 0;
       server {
         listen 127.0.0.1:${port};
         location / { proxy_pass ${url}; proxy_read_timeout ${idleLimitSeconds}s; }
       }
     }`,
  )
  const nginx = spawn(process.env.TEST_NGINX!, [
    '-e',
    'stderr',
    '-p',
    folder,
    '-c',
    join(folder, 'nginx.conf'),
  ])
  onTestFinished(() => void nginx.kill())
  const client = new Client(`http://127.0.0.1:${port}`)
  await expect.poll(() => client.json('/api/health')).toEqual({ status: 'ok' })
  return client
}

describe.runIf(process.env.TEST_NGINX)('through nginx', () => {
  it('each word arrives before the next is made', async () => {
    const words = ['one', 'two', 'three', 'four', 'five'].map((word) => ({ word, ...gate() }))
    const workflow = oneStep(async () => {
      for (const { word, opened } of words) {
        say(word)
        await opened
      }
    })
    const events = await (await behindNginx({ workflow })).open({ message: 'hi' })
    expect(events.response.headers.get('content-encoding')).toBe('gzip')
    for (const { word, open } of words) await events.untilText(word).then(open)
    expect((await events.end()).text).toBe('onetwothreefourfive')
  })

  it('heartbeats outlast the idle limit, on resumed streams too', async () => {
    const { open, opened } = gate()
    const client = await behindNginx({ workflow: oneStep(() => opened.then(() => 'awake')) })
    const streams = [await client.open({ id: 'chat', message: 'hi' }), await client.follow('chat')]
    const beats = (1.5 * idleLimitSeconds * 1000) / heartbeatMs
    for (const events of streams)
      await events.until(({ raw }) => raw.split(': heartbeat').length > beats)
    open()
    for (const events of streams) expect(textOf(await events.message())).toBe('awake')
  })
})
