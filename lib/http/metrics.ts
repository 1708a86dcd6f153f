import type { MemoryBudget } from '../chat/memory-budget.ts'
import type { Oversight } from '../chat/people/oversight.ts'
import type { Counts } from '../db/usage-table.ts'
import type { Routes } from './resource.ts'

type Sample = [labels: Record<string, string>, value: number]

const counters: [name: string, help: string, field: keyof Counts, divisor?: number][] = [
  ['questions_total', 'Messages that started a run.', 'questions'],
  ['answers_total', 'Answers that have ended or paused.', 'answers'],
  ['failures_total', 'Answers that failed.', 'failures'],
  ['answer_seconds_total', 'The time that answers took.', 'workMs', 1000],
  ['input_tokens_total', 'Tokens sent to models.', 'inputTokens'],
  ['output_tokens_total', 'Tokens that models wrote.', 'outputTokens'],
  ['unknown_usage_calls_total', 'Model calls that reported no usage.', 'unknownCalls'],
]

const headers = { 'Content-Type': 'text/plain; version=0.0.4; charset=utf-8' }

/** Prometheus text. The counters come from the store, so they are those of all instances together. */
export function metricsRoutes(oversight: Oversight, budget: MemoryBudget): Routes {
  async function GET(): Promise<Response> {
    const { usage, runs } = await oversight.totals()
    const counted = counters.map(([name, help, field, divisor = 1]) => {
      const samples = usage.map(({ workflow, model, ...counts }): Sample => [
        { workflow, model },
        counts[field] / divisor,
      ])
      return metric(name, 'counter', help, samples)
    })
    const unfinished = Object.entries(runs).map(([status, count]): Sample => [{ status }, count])
    const memory = process.memoryUsage.rss()
    const gauges = [
      metric('runs', 'gauge', 'Runs that have not ended.', unfinished),
      metric('in_flight_bytes', 'gauge', 'Bodies and chats in memory here.', [[{}, budget.used]]),
      metric('resident_memory_bytes', 'gauge', "This instance's memory.", [[{}, memory]]),
    ]
    return new Response([...counted, ...gauges].join(''), { headers })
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
