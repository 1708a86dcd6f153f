import type { PastedPicture } from '../../blocks.ts'

const signatures = { png: '89504e470d0a1a0a', jpg: 'ffd8ff' }
/** The records in front of a picture are shorter than this, with its name and description. */
const longestHeader = 4096

/**
 * The picture in a record of DOC or RTF. PNG and JPEG are stored there as they are. Any other is
 * given without an extension, and so is reported as unreadable.
 */
export function storedPicture(id: number, record: Buffer): PastedPicture {
  const header = record.subarray(0, longestHeader)
  for (const [extension, signature] of Object.entries(signatures)) {
    const start = header.indexOf(signature, 0, 'hex')
    if (start >= 0) return { name: `${id}.${extension}`, open: () => record.subarray(start) }
  }
  return { name: `${id}`, open: () => record }
}
