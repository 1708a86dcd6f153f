export type { StreamFrame } from './answer-frames.ts'
export {
  FlowhostTransport,
  type FlowhostTransportOptions,
  type Resolvable,
  type TransportMessage,
  type TransportRequest,
} from './transport.ts'
