import { scopedSignal } from '../../core/scope.ts'
import { inSpan } from '../../core/span.ts'
import { untilAborted } from '../../core/deadline.ts'
import type { MessageContent } from '../../llm/index.ts'
import { batchesByLength } from '../../llm/local/local-embedding.ts'
import { modelCacheFolder, resolveModelSource } from '../../llm/local/model-source.ts'
import { type LocalWeights, scoreInThread } from '../../llm/local/model-thread.ts'
import { MetadataMode, type NodeWithScore } from '../../documents/index.ts'
import { bestByScore, checkTopN, type NodePostprocessor, rerankQuery } from './postprocessor.ts'
import { clipToTokens } from './token-budget.ts'

export interface CrossEncoderRerankOptions {
  /** A Hugging Face name or a folder, with ONNX weights. Default: `Xenova/ms-marco-MiniLM-L-6-v2`. */
  model?: string
  /** The most passages to keep. Default: 5. */
  topN?: number
  /** Which weights to load, such as `q8`. Default: `fp32`. */
  dtype?: string
  /** Where downloads are kept. Default: as for `LocalEmbedding`. */
  cacheDir?: string
}

/** The model reads 512 tokens of query and passage together, and cuts from the end. */
const longestQuery = 192

/** Scores each passage against the query with a small model on this machine, from 0 to 1. */
export class CrossEncoderRerank implements NodePostprocessor {
  readonly model: string
  readonly topN: number
  readonly #local: LocalWeights

  constructor(options: CrossEncoderRerankOptions = {}) {
    const { topN = 5, dtype = 'fp32', cacheDir = modelCacheFolder() } = options
    this.model = options.model ?? 'Xenova/ms-marco-MiniLM-L-6-v2'
    this.topN = checkTopN(topN)
    this.#local = { source: resolveModelSource(this.model), dtype, cacheDir }
  }

  async postprocessNodes(nodes: NodeWithScore[], query?: MessageContent): Promise<NodeWithScore[]> {
    if (nodes.length === 0) return []
    const question = clipToTokens(rerankQuery(query), longestQuery)
    const texts = nodes.map(({ node }) => node.getContent(MetadataMode.EMBED))
    const scores = await inSpan({ kind: 'retrieval', name: this.model, input: question }, () =>
      this.#score(question, texts),
    )
    return bestByScore(nodes, scores, this.topN)
  }

  async #score(query: string, texts: string[]): Promise<number[]> {
    const signal = scopedSignal()
    const scores: number[] = []
    for (const positions of batchesByLength(texts)) {
      signal?.throwIfAborted()
      const batch = positions.map((position) => texts[position]!)
      const logits = await untilAborted(scoreInThread(this.#local, query, batch), signal)
      positions.forEach((position, row) => (scores[position] = 1 / (1 + Math.exp(-logits[row]!))))
    }
    return scores
  }
}
