// Writes docs/openapi.json, or with --check, fails if it is out of date.
import { writeOrCheck } from './generated-files.ts'
import { openApiDocument } from './openapi/document.ts'

const files = { 'docs/openapi.json': JSON.stringify(openApiDocument()) }
await writeOrCheck(files, 'npx tsx scripts/openapi.ts')
