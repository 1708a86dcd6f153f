/** The data of `data-deep_research`. */
export type ResearchProgress = {
  stage: 'plan' | 'research' | 'write' | 'done'
  questions: {
    id: string
    question: string
    status: 'pending' | 'running' | 'done'
    answer?: string | undefined
    sourceCount?: number | undefined
  }[]
}

/** The data of `data-save_digest`. */
export type SaveDigest = {
  topic: string
  filename: string
  passages: number
  files: string[]
  status: 'pending' | 'saved' | 'discarded'
}

/** The data of `data-extraction`. */
export type ExtractionResult = { result: unknown; attempts: number }
