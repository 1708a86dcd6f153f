import { InvalidArgumentError, Option } from 'commander'
import { retrievalModes } from '../rag/indexing/store-retriever.ts'

export function modeOption(): Option {
  const description = 'default: hybrid with an embedding model, otherwise keyword'
  return new Option('--mode <mode>', description).choices(retrievalModes)
}

export function parseCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number above 0.')
}
