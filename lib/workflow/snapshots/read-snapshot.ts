import { FlowhostError, isFlowhostError, messageOf } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import type { Blueprint } from '../blueprint.ts'
import { parseWith } from '../schema.ts'
import { Counterparts } from './counterparts.ts'
import { decodeEvent, decodeValue } from './decode-value.ts'
import { type RunImage, snapshotSchema, type Stored, version } from './format.ts'
import { fromFormat1 } from './format-1.ts'
import { readFlow } from './read-flow.ts'
import { changed, damaged } from './refusals.ts'
import { checkWayAhead } from './way-ahead.ts'

/** Throws `invalid_snapshot` or `workflow_changed`. Shares no object with `snapshot`. */
export function readSnapshot(snapshot: unknown, blueprint: Blueprint): RunImage {
  const stored = parseSnapshot(snapshot, blueprint)
  const counterparts = new Counterparts(stored.outline, blueprint)
  const decodeMap = (list: Stored['store']): Map<string, unknown> =>
    new Map(list.map(([key, value]) => [key, decodeValue(value, counterparts)]))
  const image: RunImage = {
    flow: readFlow(stored, counterparts),
    state: decodeValue(stored.state, counterparts),
    store: decodeMap(stored.store),
    once: { results: decodeMap(stored.once), unfinished: new Set(stored.interrupted) },
    mailbox: { calls: new Map(stored.listens), secret: stored.secret },
    path: counterparts.path(stored.path),
    elapsedMs: stored.elapsedMs,
    openEnded: stored.openEnded,
    stop: stored.stop === undefined ? undefined : decodeEvent(stored.stop, counterparts),
  }
  if (!image.stop) {
    checkWayAhead(image.flow, image.path, counterparts)
    checkState(image.state, blueprint)
  }
  return image
}

export function parseSnapshot(snapshot: unknown, blueprint: Blueprint): Stored {
  if (!isRecord(snapshot) || typeof snapshot.version !== 'number') {
    throw damaged('expected the object that `await run.snapshot()` gives')
  }
  if (snapshot.version === 1) return fromFormat1(snapshot, blueprint)
  if (snapshot.version !== version) {
    throw damaged(`it has version ${snapshot.version}, and this Flowhost reads 1 and ${version}`)
  }
  return parseWith(snapshotSchema, snapshot, 'invalid_snapshot', 'The snapshot')
}

function checkState(state: unknown, { options }: Blueprint): void {
  let returned: unknown
  try {
    returned = options.checkState?.(state)
  } catch (error) {
    if (isFlowhostError(error, 'workflow_changed')) throw error
    throw changed(messageOf(error).replace(/\.$/, ''), undefined, error)
  }
  if (!(returned instanceof Promise)) return
  returned.catch(() => {})
  throw new FlowhostError('invalid_workflow', 'checkState must not be async: nothing awaits it.')
}
