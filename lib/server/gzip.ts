import type { ServerResponse } from 'node:http'
import { pipeline, type Writable } from 'node:stream'
import { constants, createGzip } from 'node:zlib'

const compressible = /^(text\/(?!event-stream)|application\/(json|javascript))/
const smallestBytes = 1024

/** Where to write the body so that it leaves gzipped, if that is wanted and worth it. */
export function gzipInto(outgoing: ServerResponse, firstBytes: number): Writable | undefined {
  const header = (name: string): string => String(outgoing.getHeader(name) ?? '')
  if (firstBytes < smallestBytes || !compressible.test(header('content-type'))) return undefined
  // Ranges count the bytes of the file itself.
  const isFinal = header('content-encoding') || header('accept-ranges') || header('content-range')
  if (isFinal || header('cache-control').includes('no-transform')) return undefined
  outgoing.appendHeader('vary', 'Accept-Encoding')
  if (!/\bgzip\b(?!; ?q=0(\.0*)?(,|$))/.test(String(outgoing.req.headers['accept-encoding']))) {
    return undefined
  }
  outgoing.setHeader('content-encoding', 'gzip').removeHeader('content-length')
  // It flushes, since a route of the user's may stream.
  const gzip = createGzip({ flush: constants.Z_SYNC_FLUSH })
  pipeline(gzip, outgoing, () => {})
  return gzip
}
