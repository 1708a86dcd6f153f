import { getHeapStatistics } from 'node:v8'
import { z } from 'zod'

const megabyte = 2 ** 20
const count = z.number().int().positive()
/** Timers overflow past this. */
const duration = count.max(2 ** 31 - 1)

/** What is counted is copied a few times on its way to the store, a model or a client. */
const heapShare = (): number => Math.floor(getHeapStatistics().heap_size_limit / 8)

export const limitsSchema = z.strictObject({
  /** The size of a chat request's body, without the files that are attached inside it. */
  bodyBytes: count.default(10 * megabyte),
  /** The number of files inside one request, and the size of them all. */
  attachments: count.default(500),
  attachmentBytes: count.default(500 * megabyte),
  /** The number of values in a request's JSON. */
  jsonValues: count.default(250_000),
  /** How deeply a request's JSON may nest. */
  jsonDepth: count.default(64),
  /** The number of messages in a conversation. */
  messages: count.default(5000),
  /** The size of a chat's messages, on all its branches. */
  chatBytes: count.default(() => Math.min(128 * megabyte, Math.floor(heapShare() / 2))),
  /** The size of all bodies and conversations that the server has in memory at once. */
  bytesInFlight: count.default(heapShare),
  /** How long a client may stop sending its body, or stop reading its response. */
  stallMs: duration.default(60_000),
  /** How long an upload stays if no message uses it. */
  unusedUploadMs: count.default(24 * 60 * 60_000),
  /** The size of an uploaded file. */
  uploadBytes: count.default(50 * megabyte),
  /** The size of a file in `data/`. */
  fileBytes: count.default(200 * megabyte),
  /** The unpacked size of a zip-based file, such as a Word document. */
  unpackedBytes: count.default(500 * megabyte),
  /** How long a run may work. Waiting for a person does not count. */
  runMs: duration.default(10 * 60_000),
  /** The number of step invocations in a run. */
  steps: count.default(100_000),
  /** The size of an answer. */
  outputBytes: count.default(50 * megabyte),
  /** The number of runs that one identity may have going. */
  runsPerUser: count.default(20),
  /** The tokens that one identity may use in a day, in UTC. Default: any number. */
  tokensPerUserPerDay: count.optional(),
  /** The number of runs that this process works on at once. */
  runsPerProcess: count.default(2000),
  /** How long a stream stays open for suggested questions after its answer. */
  suggestionsMs: duration.default(5000),
  /** The longest silence on a stream. */
  heartbeatMs: duration.default(5000),
  /** How long a server may be silent before another takes its runs. */
  leaseMs: duration.default(10_000),
  /** How long a closing server lets its runs finish before it hands them over. */
  drainMs: duration.or(z.literal(0)).default(8000),
})

export type Limits = z.output<typeof limitsSchema>
