import { ask, askMany } from '../ask.ts'
import { alternate, type Figure, median, ratio, show } from '../figures.ts'
import { type Plan, word } from '../plan.ts'
import { type Server, startServer } from '../server-process.ts'

const artifactBytes = 100_000
const paces = { 'at once': 'burst', 'one per tick': 'tick', 'one every 2 ms': 2 } as const

async function artifactOnTheWire({ port }: Server): Promise<Figure> {
  const ratios: number[] = []
  for (const pace of Object.values(paces)) {
    const plan: Plan = { deltas: artifactBytes / (4 * word.length), pace }
    const body = JSON.stringify({ workflow: 'artifact', message: JSON.stringify(plan) })
    const response = await fetch(`http://127.0.0.1:${port}/api/chat`, { method: 'POST', body })
    const wire = await response.text()
    const isWhole = wire.includes(word.repeat(plan.deltas * 4)) && wire.includes('"completed"')
    if (!isWhole) throw new Error('The artifact was incomplete.')
    ratios.push(wire.length / artifactBytes)
  }
  const each = Object.keys(paces).map((name, index) => `${show(ratios[index]!)} × ${name}`)
  return {
    measure: 'Bytes sent for a 100 KB artifact in 20-character updates',
    result: each.join('; '),
    target: 'at most 30 × its size',
    met: Math.max(...ratios) <= 30,
  }
}

async function turnInLongChat({ port }: Server): Promise<Figure> {
  const plan: Plan = { deltas: 200, pace: 'burst' }
  const [rounds, turns] = [5, 8]
  const grow = (chatId: string, count: number): Promise<unknown> =>
    askMany(port, plan, count, 1, { chatId })
  // Each chat passes its length half-way through the turns that are timed.
  await grow('long', 2000 - (rounds * turns) / 2)
  await grow('short', 200 - (rounds * turns) / 2)
  const time = async (chatId: string): Promise<number> => {
    const times: number[] = []
    while (times.length < turns) times.push((await ask(port, plan, { chatId })).totalMs)
    return median(times)
  }
  const { long, short } = await alternate(rounds, {
    long: () => time('long'),
    short: () => time('short'),
  })
  return ratio('A new turn in a chat of 2,000 turns', [long, short], { of: '200', atMost: 2 })
}

/** What could grow with the square of a document's or a chat's length. */
export async function* lengths(): AsyncGenerator<Figure> {
  const server = await startServer('flowhost')
  yield await artifactOnTheWire(server)
  yield await turnInLongChat(server)
  await server.stop()
}
