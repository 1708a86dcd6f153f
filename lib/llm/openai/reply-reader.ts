import { isFlowhostError } from '../../core/error.ts'
import type { ReplyPart, ReplyParts } from '../call/provider.ts'
import { interruptedError } from '../errors/model-error.ts'
import type { Payload, ResponseBody } from './response-body.ts'

/** Reads the payloads of one of the two APIs. */
export interface ReplyReader {
  /** The model has said why it stopped, so at most the usage is still to come. */
  readonly isFinished: boolean
  read(payload: Payload): ReplyPart
  /** What is known only at the end. */
  finish(): ReplyPart
}

export async function* readReply(
  body: ResponseBody,
  reader: ReplyReader,
  stream: boolean,
): ReplyParts {
  function* read(batch: Iterable<Payload>): Generator<ReplyPart> {
    for (const payload of batch) yield reader.read(payload)
  }
  try {
    for await (const batch of body.payloads(stream)) yield read(batch)
    if (!body.complete) throw interruptedError(body.callee)
  } catch (error) {
    if (!reader.isFinished || !isFlowhostError(error, 'model_interrupted')) throw error
  }
  yield [reader.finish()]
}
