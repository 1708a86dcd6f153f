import { z } from 'zod'
import type { Limits } from '../chat/limits.ts'
import type { Uploads } from '../chat/conversations/uploads.ts'
import { formatBytes } from '../core/format-bytes.ts'
import { parseJson, readBytes } from './read-body.ts'
import { Refusal } from './refusal.ts'
import type { Routes } from './resource.ts'

/** Room for the form's or the JSON's own text around the file. */
const envelopeBytes = 64 * 1024
const maxNameLength = 255

export const jsonUploadSchema = z.object({ name: z.string(), base64: z.string() })

interface ReceivedFile {
  name: string
  bytes: Uint8Array
}

export function uploadRoutes(uploads: Uploads | undefined, limits: Limits): Routes {
  return {
    '/api/files': {
      async POST({ request, caller }) {
        if (!uploads) {
          throw new Refusal(404, 'uploads_off', 'Uploads are off. Set uiConfig.enableFileUpload.')
        }
        const { name, bytes } = await receive(request, limits)
        return Response.json(await uploads.add(caller, name, bytes))
      },
    },
  }
}

async function receive(
  request: Request,
  { uploadBytes, jsonDepth }: Limits,
): Promise<ReceivedFile> {
  const tooLarge = `The file is over the upload limit of ${formatBytes(uploadBytes)}.`
  const type = request.headers.get('content-type') ?? ''
  const isForm = /^multipart\/form-data/i.test(type)
  const maxBytes = (isForm ? uploadBytes : (uploadBytes * 4) / 3) + envelopeBytes
  const body = await readBytes(request, maxBytes, tooLarge)

  const file = isForm ? await fromForm(body, type) : fromJson(body, jsonDepth)
  if (file.bytes.length > uploadBytes) throw new Refusal(413, 'too_large', tooLarge)
  if (file.bytes.length === 0) throw new Refusal(400, 'empty_file', 'The file is empty.')
  const name = file.name
    .replace(/^.*[\\/]/s, '')
    .replace(/\p{Cc}/gu, '')
    .toWellFormed()
  if (!name.trim() || name.length > maxNameLength) {
    throw new Refusal(
      400,
      'invalid_name',
      `The file needs a name of 1 to ${maxNameLength} characters.`,
    )
  }
  return { name, bytes: file.bytes }
}

async function fromForm(body: Buffer<ArrayBuffer>, type: string): Promise<ReceivedFile> {
  const form = await new Response(body, { headers: { 'Content-Type': type } })
    .formData()
    .catch(() => {
      throw new Refusal(400, 'invalid_request', 'The body is not a valid multipart form.')
    })
  const [file, ...others] = form.getAll('file')
  if (file === undefined || typeof file === 'string' || others.length > 0) {
    throw new Refusal(400, 'invalid_request', 'Send one file in the form field "file".')
  }
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) }
}

function fromJson(body: Uint8Array, maxDepth: number): ReceivedFile {
  const { name, base64 } = parseJson(body, jsonUploadSchema, maxDepth)
  const digits = base64.replace(/^data:[^,]{0,200};base64,/, '')
  // Node's decoder skips what it does not understand, which would store a different file.
  if (/[^\w+/=\s-]|=[^=\s]/.test(digits)) {
    throw new Refusal(400, 'invalid_request', 'The field "base64" is not valid base64.')
  }
  return { name, bytes: Buffer.from(digits, 'base64') }
}
