import { ask, askMany } from '../ask.ts'
import { alternate, type Figure, median, ratio, show } from '../figures.ts'
import type { Plan } from '../plan.ts'
import { cpuOf, type Server, startServer } from '../server-process.ts'

const paces = { burst: 'sent at once', tick: 'one per tick' } as const

async function cpuPerAnswer(server: Server, plan: Plan): Promise<number> {
  const count = 100
  return (await cpuOf(server, () => askMany(server.port, plan, count))) / count
}

export async function* answers(): AsyncGenerator<Figure> {
  const [ours, baseline, floor] = [
    await startServer('flowhost'),
    await startServer('baseline'),
    await startServer('floor'),
  ]
  const onEach = (measure: (server: Server) => Promise<number>) =>
    alternate(7, {
      ours: () => measure(ours),
      baseline: () => measure(baseline),
      floor: () => measure(floor),
    })

  for (const pace of ['burst', 'tick'] as const) {
    const plan = { deltas: 200, pace }
    for (const { port } of [ours, baseline, floor]) await askMany(port, plan, 200)

    const cpu = await onEach((server) => cpuPerAnswer(server, plan))
    const figure = ratio(`CPU per 200-delta answer, ${paces[pace]}`, [cpu.ours, cpu.baseline], {
      of: 'A',
      atMost: 0.5,
    })
    yield { ...figure, result: figure.result.replace(/\)$/, `; floor: ${show(cpu.floor)} ms)`) }

    const first = await onEach(async ({ port }) =>
      median((await askMany(port, plan, 30)).map(({ firstDeltaMs }) => firstDeltaMs)),
    )
    yield ratio(`Time to first delta, ${paces[pace]}`, [first.ours, first.baseline], {
      of: 'A',
      atMost: 1.5,
    })

    const time = async (deltas: number) => (await ask(ours.port, { deltas, pace })).totalMs
    const { long, short } = await alternate(9, {
      long: () => time(20_000),
      short: () => time(2000),
    })
    yield ratio(`20,000 deltas, ${paces[pace]}`, [long, short], { of: '2,000', atMost: 11 })
  }
  await Promise.all([ours, baseline, floor].map((server) => server.stop()))
}
