import type { MemoryBudget } from '../chat/memory-budget.ts'
import type { Oversight } from '../chat/people/oversight.ts'
import type { Counts } from '../db/usage-table.ts'
import type { Routes } from './resource.ts'

type Sample = [labels: Record<string, string>, value: number]

const counters: [name: string, help: string, count: (counts: Counts) => number][] = [
  ['questions_total', 'Messages that started a run.', ({ questions }) => questions],
  ['answers_total', 'Answers that have ended or paused.', ({ answers }) => answers],
  ['failures_total', 'Answers that failed.', ({ failures }) => failures],
  ['answer_seconds_total', 'The time that answers took.', ({ workMs }) => workMs / 1000],
  ['input_tokens_total', 'Tokens sent to models.', ({ inputTokens }) => inputTokens],
  ['output_tokens_total', 'Tokens that models wrote.', ({ outputTokens }) => outputTokens],
  [
    'unknown_usage_calls_total',
    'Model calls that reported no usage.',
    ({ unknownCalls }) => unknownCalls,
  ],
]

/** Prometheus text. The counters come from the store, so they are those of all instances together. */
export function metricsRoutes(oversight: Oversight, budget: MemoryBudget): Routes {
  async function GET(): Promise<Response> {
    const { usage, runs } = await oversight.totals()
    const metrics = [
      ...counters.map(([name, help, count]) =>
        metric(
          name,
          'counter',
          help,
          usage.map((row): Sample => [{ workflow: row.workflow, model: row.model }, count(row)]),
        ),
      ),
      metric(
        'runs',
        'gauge',
        'Runs that have not ended.',
        Object.entries(runs).map(([status, count]) => [{ status }, count]),
      ),
      metric('in_flight_bytes', 'gauge', "Bodies and conversations in this instance's memory.", [
        [{}, budget.used],
      ]),
      metric('resident_memory_bytes', 'gauge', "This instance's memory.", [
        [{}, process.memoryUsage.rss()],
      ]),
    ]
    return new Response(metrics.join(''), {
      headers: { 'Content-Type': 'text/plain; version=0.0.4; charset=utf-8' },
    })
  }
  return { '/api/metrics': { GET: Object.assign(GET, { openTo: 'admins or key' as const }) } }
}

function metric(name: string, type: string, help: string, samples: Sample[]): string {
  const lines = samples.map(([labels, value]) => {
    const pairs = Object.entries(labels).map(
      ([label, text]) => `${label}="${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`,
    )
    return `flowhost_${name}${pairs.length > 0 ? `{${pairs.join()}}` : ''} ${value}\n`
  })
  return `# HELP flowhost_${name} ${help}\n# TYPE flowhost_${name} ${type}\n${lines.join('')}`
}
