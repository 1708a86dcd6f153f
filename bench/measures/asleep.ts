import { setTimeout } from 'node:timers/promises'
import { type Figure, show } from '../figures.ts'
import { scratchFolder } from '../scratch.ts'
import { type Server, startServer } from '../server-process.ts'

const runs = 10_000
const clients = 20
const idleMs = 30_000

async function putToSleep({ port }: Server): Promise<void> {
  const body = JSON.stringify({ workflow: 'sleep', message: 'Sleep', stream: false })
  const client = async (): Promise<void> => {
    for (let sent = 0; sent < runs / clients; sent++) {
      const response = await fetch(`http://127.0.0.1:${port}/api/chat`, { method: 'POST', body })
      if (!(await response.text()).includes('"waiting"')) throw new Error('A run did not wait.')
    }
  }
  await Promise.all(Array.from({ length: clients }, client))
}

async function whileIdle(server: Server): Promise<{ cpuMs: number; heapMb: number }> {
  // Until then, the server still deletes the logs of the last answers.
  await setTimeout(35_000)
  const before = await server.usage()
  await setTimeout(idleMs)
  const cpuMs = (await server.usage()).cpuMs - before.cpuMs
  const { heapMb } = await server.usage({ collect: true })
  await server.stop()
  return { cpuMs, heapMb }
}

export async function* asleep(): AsyncGenerator<Figure> {
  const folder = scratchFolder()
  const first = await startServer('flowhost', folder)
  await putToSleep(first)
  await first.stop()

  const servers = [await startServer('flowhost', folder), await startServer('flowhost')] as const
  const [full, empty] = await Promise.all([whileIdle(servers[0]), whileIdle(servers[1])])
  const measure = `with ${show(runs)} runs asleep`
  yield {
    measure: `CPU in ${idleMs / 1000} idle seconds, ${measure}`,
    result: `${show(full.cpuMs)} ms (with none: ${show(empty.cpuMs)} ms)`,
    target: 'at most 1.25 ×',
    met: full.cpuMs <= 1.25 * empty.cpuMs,
  }
  yield {
    measure: `Idle heap, ${measure}`,
    result: `${show(full.heapMb)} MB (with none: ${show(empty.heapMb)} MB)`,
    target: 'at most 1.05 ×',
    met: full.heapMb <= 1.05 * empty.heapMb,
  }
}
