import type { PastedPicture } from '../../blocks.ts'
import { Cursor } from '../binary-office/cursor.ts'
import { nativeStream } from '../binary-office/packaged-file.ts'
import { storedPicture } from '../binary-office/stored-picture.ts'
import type { Storage } from '../compound-file.ts'
import { type Group, groupsIn, purposeOf, textIn, wordIn } from './rtf-groups.ts'

/** An embedded object, which is stored in hexadecimal after three names. */
export function objectIn(object: Group): Buffer | Storage | undefined {
  const bytes = bytesIn(groupsIn(object, 'objdata')[0])
  const start = bytes.indexOf('d0cf11e0a1b11ae1', 0, 'hex')
  const isPackage = bytes.toString('latin1', 12, 20).toLowerCase() === 'package\0'
  if (start >= 0 && !isPackage) return bytes.subarray(start)
  if (!wordIn(object, 'objemb')) return undefined
  const native = (): Buffer => {
    const cursor = new Cursor(bytes, 8)
    for (let name = 0; name < 3; name += 1) cursor.bytes(cursor.long())
    return bytes.subarray(cursor.at, cursor.at + 4 + cursor.long())
  }
  return {
    names: [nativeStream],
    stream: (name) => (name === nativeStream ? native() : undefined),
    storage: () => undefined,
  }
}

/** Copies for older programs, previews of objects and equations, bullets, and the page's margins. */
const holdsOtherPictures = /^(nonshppict|shprslt|object|mmathPict|listtable|(header|footer)[lrf]?)$/

export function picturesIn(document: Group): PastedPicture[] {
  const search = (group: Group): Group[] => {
    const purpose = purposeOf(group)
    if (holdsOtherPictures.test(purpose) || wordIn(group, 'deleted')) return []
    return purpose === 'pict'
      ? [group]
      : group.filter((token) => Array.isArray(token)).flatMap(search)
  }
  return search(document).map((picture, index) => storedPicture(index, bytesIn(picture)))
}

function bytesIn(group: Group | undefined): Buffer {
  return Buffer.from(textIn(group).replace(/\s/g, ''), 'hex')
}
