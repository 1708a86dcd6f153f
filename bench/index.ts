// Prints the figures of docs/performance.md. Name measures to run only those.
import { cpus, totalmem } from 'node:os'
import '../test/clean-environment.ts'
import type { Figure } from './figures.ts'
import { agent } from './measures/agent.ts'
import { answers } from './measures/answers.ts'
import { asleep } from './measures/asleep.ts'
import { engine } from './measures/engine.ts'
import { growth } from './measures/growth.ts'
import { ingest } from './measures/ingest.ts'
import { lengths } from './measures/lengths.ts'
import { load } from './measures/load.ts'
import { page } from './measures/page.ts'
import { reading } from './measures/reading.ts'
import { search } from './measures/search.ts'
import { start } from './measures/start.ts'
import { uploads } from './measures/uploads.ts'
import { buildServers } from './server-process.ts'

const measures = new Map<string, () => AsyncGenerator<Figure>>(
  Object.entries({
    agent,
    answers,
    load,
    lengths,
    growth,
    start,
    asleep,
    engine,
    ingest,
    reading,
    uploads,
    search,
    page,
  }),
)
const names = process.argv.length > 2 ? process.argv.slice(2) : [...measures.keys()]
const chosen = names.flatMap((name) => measures.get(name) ?? [])
if (chosen.length < names.length) {
  console.error(`Choose among: ${[...measures.keys()].join(', ')}.`)
  process.exit(2)
}

await buildServers()
const memory = `${Math.round(totalmem() / 2 ** 30)} GB`
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, Node ${process.version}\n`)
console.log('| Measure | Result | Target | Met |\n| --- | --- | --- | --- |')
for (const measure of chosen) {
  for await (const { measure: name, result, target, met } of measure()) {
    console.log(`| ${name} | ${result} | ${target} | ${met ? 'yes' : 'no'} |`)
    if (!met) process.exitCode = 1
  }
}
