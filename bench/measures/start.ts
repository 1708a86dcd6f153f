import { setTimeout } from 'node:timers/promises'
import { alternate, type Figure, ratio, show } from '../figures.ts'
import { type Side, startServer } from '../server-process.ts'

async function coldStart(side: Side): Promise<number> {
  const server = await startServer(side)
  await server.stop()
  return server.coldStartMs
}

export async function* start(): AsyncGenerator<Figure> {
  const { ours, baseline } = await alternate(7, {
    ours: () => coldStart('flowhost'),
    baseline: () => coldStart('baseline'),
  })
  yield ratio('Cold start to first answer', [ours, baseline], { of: 'A', atMost: 1.5 })

  const servers = [await startServer('flowhost'), await startServer('baseline')] as const
  await setTimeout(10_000)
  const [idle, theirs] = [await servers[0].usage(), await servers[1].usage()]
  await Promise.all(servers.map((server) => server.stop()))
  yield {
    measure: 'Idle memory',
    result: `${show(idle.rssMb)} MB (A: ${show(theirs.rssMb)} MB)`,
    target: 'under 200 MB',
    met: idle.rssMb < 200,
  }
}
