import { once } from 'node:events'
import { z } from 'zod'
import { IncomingFile, uploadTooLarge } from '../chat/uploads/incoming-file.ts'
import type { Uploads } from '../chat/uploads/uploads.ts'
import { isFlowhostError } from '../core/error.ts'
import { InlineFiles } from './inline-files.ts'
import { bodyChunks, checked, collectJson } from './read-body.ts'
import { Refusal } from './refusal.ts'
import type { Call, Routes } from './resource.ts'

/** Room for the form's or the JSON's own text around the file, and for a small file in the JSON. */
const envelopeBytes = 128 * 1024

export const jsonUploadSchema = z.object({ name: z.string(), base64: z.string() })

export function uploadRoutes(uploads: Uploads): Routes {
  return {
    '/api/files': {
      async POST(call) {
        if (!uploads.enabled) {
          throw new Refusal(404, 'uploads_off', 'Uploads are off. Set uiConfig.enableFileUpload.')
        }
        const isForm = /^multipart\/form-data/i.test(call.request.headers.get('content-type') ?? '')
        const add = async (name: string, file: IncomingFile): Promise<Response> =>
          Response.json(await uploads.add(call.caller, name, file))
        return isForm ? fromForm(call, add) : fromJson(call, add)
      },
    },
  }
}

type Add = (name: string, file: IncomingFile) => Promise<Response>

async function fromForm(call: Call, add: Add): Promise<Response> {
  const file = new IncomingFile(call.limits.uploadBytes)
  try {
    const [name, ...others] = await readForm(call, file).catch((error: unknown) => {
      if (isFlowhostError(error)) throw error
      throw new Refusal(400, 'invalid_request', 'The body is not a valid multipart form.')
    })
    if (name !== undefined && others.length === 0) return await add(name, file)
    throw new Refusal(400, 'invalid_request', 'Send one file in the form field "file".')
  } finally {
    await file.discard()
  }
}

/** Writes the field "file" to `file`. Returns the name of each file in that field. */
async function readForm(call: Call, file: IncomingFile): Promise<string[]> {
  const { Busboy } = await import('@fastify/busboy')
  const { uploadBytes } = call.limits
  const form = new Busboy({
    headers: { 'content-type': call.request.headers.get('content-type') ?? '' },
    limits: { fieldSize: 0 },
    isPartAFile: (_field, _type, filename) => filename !== undefined,
  })
  const names: string[] = []
  const received: Buffer[] = []
  form.on('file', (field, stream, name) => {
    const isWanted = field === 'file' && names.push(name) === 1
    stream.on('data', (bytes: Buffer) => isWanted && received.push(bytes))
    stream.on('error', (error) => form.emit('error', error))
  })
  const finished = once(form, 'finish')
  finished.catch(() => {})
  form.on('error', () => {})

  const tooLarge = (): Error => uploadTooLarge(uploadBytes)
  for await (const chunk of bodyChunks(call, uploadBytes + envelopeBytes, tooLarge)) {
    form.write(chunk)
    await new Promise(setImmediate)
    await file.write(Buffer.concat(received.splice(0)))
  }
  form.end()
  await finished
  await file.write(Buffer.concat(received))
  return names
}

async function fromJson(call: Call, add: Add): Promise<Response> {
  const { uploadBytes } = call.limits
  const inline = new InlineFiles(call, /"base64"\s{0,8}:\s{0,8}"(data:[^",]{0,200};base64,)?/)
  try {
    const tooLarge = (): Error => uploadTooLarge(uploadBytes)
    // Twice the size leaves room for base64, and for its line breaks and escapes.
    const chunks = inline.extractFrom(bodyChunks(call, uploadBytes * 2 + envelopeBytes, tooLarge))
    const { name, base64 } = checked(
      await collectJson(call, chunks, envelopeBytes),
      jsonUploadSchema,
    )
    return await add(name, await inline.fileOf(base64.replace(/^data:[^,]{0,200};base64,/, '')))
  } finally {
    await inline.discard()
  }
}
