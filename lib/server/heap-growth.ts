import { setFlagsFromString } from 'node:v8'

/**
 * Where memory is plentiful, V8 lets the heap reach four times its live size before it collects.
 * Streams and uploads leave garbage at a steady rate, so that would double the process's size.
 */
export function limitHeapGrowth(): void {
  if (process.execArgv.some((flag) => /^--heap.growing.percent/.test(flag))) return
  setFlagsFromString('--heap-growing-percent=60')
}
