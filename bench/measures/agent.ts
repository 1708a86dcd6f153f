import { askMany, type Route } from '../ask.ts'
import { alternate, type Figure, ratio } from '../figures.ts'
import { startModel } from '../model.ts'
import type { Plan } from '../plan.ts'
import { cpuOf, type Server, startServer } from '../server-process.ts'

const spoken: Plan = { deltas: 200, pace: 20 }
const ownRoute: Route = { workflow: 'agent' }
const baselineRoute: Route = { path: '/api/agent' }

/** The path that users run: `agent()` on a model server that is called over HTTP. */
export async function* agent(): AsyncGenerator<Figure> {
  const model = await startModel()
  const ours = await startServer('flowhost', undefined, model.env)
  const baseline = await startServer('baseline', undefined, model.env)
  await askMany(ours.port, { ...spoken, pace: 1 }, 200, 20, ownRoute)
  await askMany(baseline.port, { ...spoken, pace: 1 }, 200, 20, baselineRoute)

  for (const [chats, atMost] of [
    [4, 0.5],
    [50, 0.35],
  ] as const) {
    const perAnswer = async (server: Server, route: Route): Promise<number> =>
      (await cpuOf(server, () => askMany(server.port, spoken, chats, chats, route))) / chats
    const cpu = await alternate(5, {
      ours: () => perAnswer(ours, ownRoute),
      baseline: () => perAnswer(baseline, baselineRoute),
    })
    const measure = `CPU per answer of an agent at 50 tokens a second, ${chats} chats at once`
    yield ratio(measure, [cpu.ours, cpu.baseline], { of: 'B', atMost })
  }
  await baseline.stop()

  const withTools = (toolCalls: number): Promise<number> =>
    cpuOf(ours, () => askMany(ours.port, { deltas: 1, pace: 'burst', toolCalls }, 1, 1, ownRoute))
  const { many, few } = await alternate(7, { many: () => withTools(100), few: () => withTools(10) })
  yield ratio('CPU of an agent with 100 tool results of 50 KB', [many, few], {
    of: '10',
    atMost: 13,
  })
  await ours.stop()
  model.stop()
}
