import type { Server } from 'node:http'
import { setFlagsFromString } from 'node:v8'

/** By how much the heap may grow between two full collections. */
const usualPercent = 60
/** Each full collection delays every open stream, so with many of them there should be few. */
const busyPercent = 150
const manyConnections = 300

/**
 * Where memory is plentiful, V8 lets the heap reach four times its live size before it collects.
 * Streams and uploads leave garbage at a steady rate, so that would double the process's size.
 */
export function limitHeapGrowth(server: Server): void {
  if (process.execArgv.some((flag) => /^--heap.growing.percent/.test(flag))) return
  const allow = (percent: number): void => setFlagsFromString(`--heap-growing-percent=${percent}`)
  let open = 0
  allow(usualPercent)
  server.on('connection', (socket) => {
    if (++open === manyConnections) allow(busyPercent)
    socket.once('close', () => {
      if (open-- === manyConnections) allow(usualPercent)
    })
  })
}
