import { setTimeout } from 'node:timers/promises'
import { ask } from '../ask.ts'
import { type Figure, percentile, show } from '../figures.ts'
import { now } from '../plan.ts'
import { startServer } from '../server-process.ts'

const streams = 1000
const plan = { deltas: 600, pace: 50 }
const arrivalMs = 10

/** Streams arrive over ten seconds, and each lasts thirty, so all overlap for twenty. */
export async function* load(): AsyncGenerator<Figure> {
  const server = await startServer('flowhost')
  const delays: number[] = []
  const onDelta = (merged: string): void => {
    const received = now()
    for (const due of merged.trimEnd().split(' ')) delays.push(received - Number(due))
  }
  const outcomes = await Promise.allSettled(
    Array.from({ length: streams }, (_, index) =>
      setTimeout(index * arrivalMs).then(() => ask(server.port, plan, { onDelta })),
    ),
  )
  const { peakRssMb } = await server.usage()
  await server.stop()

  const failed = outcomes.filter(({ status }) => status === 'rejected').length
  const p99 = percentile(delays, 0.99)
  yield {
    measure: '1,000 streams of 20 deltas a second, for 30 s',
    result: `${failed} failed; p99 delay ${show(p99)} ms; peak ${show(peakRssMb)} MB`,
    target: 'none; under 250 ms; under 500 MB',
    met: failed === 0 && p99 < 250 && peakRssMb < 500,
  }
}
