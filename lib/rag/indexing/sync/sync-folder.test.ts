import { describeSync } from '../../../../test/sync-conformance.ts'

describeSync('the embedded store', () => {})
