import { askMany } from '../ask.ts'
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

/** What a workflow reads of its chat, and the workflow that does. */
const readers = { userInput: 'userInput', chatHistory: 'chatHistory', 'body.messages': 'default' }

async function* turnsInLongChat({ port }: Server): AsyncGenerator<Figure> {
  const plan: Plan = { deltas: 200, pace: 'burst' }
  const [rounds, turns] = [5, 6]
  const timed = rounds * turns * Object.keys(readers).length
  // Each chat passes its length half-way through the turns that are timed.
  await askMany(port, plan, 2000 - timed / 2, 1, { chatId: 'long' })
  await askMany(port, plan, 200 - timed / 2, 1, { chatId: 'short' })
  for (const [field, workflow] of Object.entries(readers)) {
    const time = async (chatId: string): Promise<number> => {
      const timings = await askMany(port, plan, turns, 1, { chatId, workflow })
      return median(timings.map(({ totalMs }) => totalMs))
    }
    const { long, short } = await alternate(rounds, {
      long: () => time('long'),
      short: () => time('short'),
    })
    const measure = `A new turn in a chat of 2,000 turns, reading \`${field}\``
    yield ratio(measure, [long, short], { of: '200', atMost: 2 })
  }
}

/** What could grow with the square of a document's or a chat's length. */
export async function* lengths(): AsyncGenerator<Figure> {
  const server = await startServer('flowhost')
  yield await artifactOnTheWire(server)
  yield* turnsInLongChat(server)
  await server.stop()
}
