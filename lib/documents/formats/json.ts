import { isRecord } from '../../core/json.ts'
import type { Part } from '../blocks.ts'
import type { Metadata } from '../document.ts'
import { skip } from '../skipped.ts'
import { findRecords } from './json-records.ts'
import type { Cell, Table } from './table.ts'
import { findTables } from './sheets/table-finder.ts'

/** Name a nested field with dots: `product.name`. */
export interface JsonOptions {
  /** The fields that are searched. Default: all of them. */
  textFields?: string[]
  /** Fields to keep as metadata, for filters and citations. They are not embedded as such. */
  metadataFields?: string[]
  /** The field that becomes the document's id. */
  idField?: string
}

/** A document for each record, with a `field: value` line for each of its fields. */
export function readJson(text: string, options: JsonOptions = {}): Part[] {
  const { lists, rest } = findRecords(text)
  const records = lists.flatMap(({ name, records }) =>
    records.map((record, index) =>
      recordPart(record, options, {
        ...(name && { sheet: name }),
        row_start: index + 1,
        row_end: index + 1,
      }),
    ),
  )
  const parts = [recordPart(rest, options, {}), ...records]
  if (options.textFields && !parts.some(({ blocks }) => blocks.length > 0)) {
    throw skip('no-text', `No record has any of the fields ${options.textFields.join(', ')}.`)
  }
  return parts
}

function recordPart(record: unknown, options: JsonOptions, location: Metadata): Part {
  const { textFields, metadataFields = [], idField } = options
  const fields =
    textFields?.flatMap((path) => fieldsOf(valueAt(record, path), path)) ?? fieldsOf(record)
  const chosen = metadataFields
    .map((path) => [path, valueAt(record, path)])
    .filter(([, value]) => value !== undefined)
  const id = idField === undefined ? undefined : valueAt(record, idField)
  const text = fields.map(([path, value]) => (path ? `${path}: ${value}` : value)).join('\n')
  return {
    metadata: { ...Object.fromEntries(chosen), ...location },
    blocks: text ? [{ kind: 'verbatim', text }] : [],
    document: {
      id_: typeof id === 'string' || typeof id === 'number' ? String(id) : undefined,
      excludedEmbedMetadataKeys: metadataFields,
    },
  }
}

/** Each list of records as a table, with a column for every field that any record has. */
export function readJsonTables(text: string): Table[] {
  const { lists, rest } = findRecords(text)
  return (lists.length > 0 ? lists : [{ records: recordsIn(rest) }]).flatMap(
    ({ name, records }) => {
      if (records.every(Array.isArray))
        return findTables(
          records.map((row) => ({ cells: row.map(cellOf) })),
          name,
        )
      const rows = records.map((record) => new Map(fieldsOf(record))).filter((row) => row.size > 0)
      const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))]
      return {
        name,
        columns: columns.map((column) => column || 'value'),
        rows: rows.map((row) => columns.map((column) => row.get(column) ?? '')),
        captions: [],
        warnings: [],
      }
    },
  )
}

/** Without a list, the records are the values of an object keyed by id, or the object itself. */
function recordsIn(value: unknown): unknown[] {
  if (Array.isArray(value)) return value
  const entries = isRecord(value) ? Object.entries(value) : []
  const keyed = entries.flatMap(([key, record]) => (isRecord(record) ? { key, ...record } : []))
  return keyed.length > 1 && keyed.length === entries.length ? keyed : [value]
}

function fieldsOf(value: unknown, path = ''): [path: string, value: Cell][] {
  const nested = (key: string | number): string => (path ? `${path}.${key}` : String(key))
  if (isRecord(value))
    return Object.entries(value).flatMap(([key, child]) => fieldsOf(child, nested(key)))
  if (Array.isArray(value) && value.some((item) => typeof item === 'object' && item !== null)) {
    return value.flatMap((item, index) => fieldsOf(item, nested(index + 1)))
  }
  const cell = cellOf(value)
  return cell === '' ? [] : [[path, cell]]
}

function cellOf(value: unknown): Cell {
  if (typeof value === 'number') return value
  if (Array.isArray(value)) return value.map(cellOf).join(', ')
  return isRecord(value)
    ? JSON.stringify(value)
    : String(value ?? '')
        .replaceAll('\0', '')
        .trim()
        .normalize()
}

function valueAt(record: unknown, path: string): unknown {
  const own = (value: unknown, key: string): unknown =>
    isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined
  return own(record, path) ?? path.split('.').reduce(own, record)
}
