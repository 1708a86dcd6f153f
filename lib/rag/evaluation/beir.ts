import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { FlowhostError } from '../../core/error.ts'
import { Document } from '../../documents/index.ts'
import { linesOf } from '../lines-of.ts'
import type { Judgements } from './metrics.ts'

export interface JudgedQuery {
  text: string
  judgements: Judgements
}

export interface BeirSet {
  /** Each has its title as its first line. */
  documents: Document[]
  /** Only those that have a relevant document. */
  queries: JudgedQuery[]
}

const recordSchema = z.object({
  _id: z.union([z.string(), z.number()]).transform(String),
  title: z.string().nullish(),
  text: z.string(),
})

/** Reads `corpus.jsonl`, `queries.jsonl`, and `qrels.tsv` or `qrels/<split>.tsv`. */
export async function readBeir(folder: string, split?: string): Promise<BeirSet> {
  const qrels = split ? [`qrels/${split}.tsv`] : ['qrels.tsv', 'qrels/test.tsv']
  const corpusPath = find(folder, ['corpus.jsonl'])
  const queriesPath = find(folder, ['queries.jsonl'])
  const judged = await readJudgements(find(folder, qrels))

  const queries = (await readRecords(queriesPath)).flatMap(({ _id, text }) => {
    const judgements = judged.get(_id)
    const isAnswerable = judgements && [...judgements.values()].some((gain) => gain > 0)
    return isAnswerable ? { text, judgements } : []
  })
  if (queries.length === 0) {
    throw invalid(`No query in ${queriesPath} has a relevant document. Check the ids in the qrels.`)
  }
  const documents = (await readRecords(corpusPath)).map(
    ({ _id, title, text }) => new Document({ id_: _id, text: title ? `${title}\n${text}` : text }),
  )
  if (documents.length === 0) throw invalid(`${corpusPath} holds no documents.`)
  return { documents, queries }
}

function find(folder: string, names: string[]): string {
  const path = names.map((name) => join(/* turbopackIgnore: true */ folder, name)).find(existsSync)
  if (path) return path
  throw invalid(`${folder} has no ${names.join(' or ')}, so it is not in the BEIR layout.`)
}

async function readRecords(path: string): Promise<z.infer<typeof recordSchema>[]> {
  const records = []
  for await (const [number, line] of numberedLines(path)) {
    try {
      records.push(recordSchema.parse(JSON.parse(line)))
    } catch {
      throw invalid(`Line ${number} of ${path} is not a JSON object with "_id" and "text".`)
    }
  }
  return records
}

async function readJudgements(path: string): Promise<Map<string, Map<string, number>>> {
  const judged = new Map<string, Map<string, number>>()
  for await (const [number, line] of numberedLines(path)) {
    const columns = line.split(line.includes('\t') ? '\t' : /\s+/)
    // TREC's own layout has an unused second column.
    const [query, document, score] = columns.length === 4 ? columns.toSpliced(1, 1) : columns
    const gain = Number(score)
    if (query && document && Number.isFinite(gain)) {
      judged.set(query, (judged.get(query) ?? new Map()).set(document, gain))
    } else if (number > 1) {
      throw invalid(`Line ${number} of ${path} is not a query id, a document id and a score.`)
    }
  }
  return judged
}

/** Blank lines are counted, but left out. */
async function* numberedLines(path: string): AsyncGenerator<[number, string]> {
  let number = 0
  for await (const line of linesOf(path)) {
    number++
    if (line.trim()) yield [number, line.trim()]
  }
}

function invalid(message: string): FlowhostError {
  return new FlowhostError('invalid_dataset', message)
}
