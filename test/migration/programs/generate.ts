import fs from 'node:fs'
import { generateEventComponent, OpenAI } from 'flowhost'
import { progressSchema } from './progress-schema.ts'

const code = await generateEventComponent(progressSchema, new OpenAI({ model: 'gpt-4.1' }))
fs.writeFileSync('components/progress.jsx', code)
