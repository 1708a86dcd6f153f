export type { StreamFrame } from './answer-frames.ts'
export {
  FlowhostTransport,
  type FlowhostTransportOptions,
  type TransportMessage,
  type TransportRequest,
} from './transport.ts'
