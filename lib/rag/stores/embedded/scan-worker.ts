import { parentPort } from 'node:worker_threads'
import { dotProducts } from './dot-products.ts'

export interface ScanJob {
  matrices: readonly Float32Array[]
  query: Float32Array
}

parentPort?.on('message', ({ matrices, query }: ScanJob) => {
  const products = dotProducts(matrices, query)
  parentPort?.postMessage(products, [products.buffer])
})
