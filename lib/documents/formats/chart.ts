import { type Block, paragraph } from '../blocks.ts'

/** The values of one column, by their place in it. */
export type Points = Map<number, string>

export interface Series {
  name: string
  categories: Points
  values: Points
  /** Those of a bubble chart. */
  sizes: Points
}

export interface Chart {
  /** Its own, and those of its value axes. */
  titles: string[]
  categoryTitle?: string
  isScatter: boolean
  series: Series[]
}

/** A chart as its titles and a table: a row for each category, and a column for each series. */
export function chartBlocks({ titles, categoryTitle, isScatter, series }: Chart): Block[] {
  const columns = series
    .flatMap((each, index) => {
      const name = each.name || `Series ${index + 1}`
      return [
        { ...each, name },
        { ...each, name: `${name} size`, values: each.sizes },
      ]
    })
    .filter(({ values }) => values.size > 0)

  // The series of a scatter chart may each have x values of their own.
  const tables = new Map<string, Series[]>()
  for (const each of columns) {
    const { categories } = each.categories.size > 0 ? each : (columns[0] ?? each)
    const key = JSON.stringify([...categories])
    tables.set(key, [...(tables.get(key) ?? []), each])
  }
  const corner = categoryTitle || (isScatter ? 'x' : 'Category')
  return [
    ...titles.filter(Boolean).map(paragraph),
    ...[...tables.values()].map((group) => tableOf(group, corner)),
  ]
}

/** Levels of categories as one. An outer one, such as a year over quarters, stands only where it starts. */
export function joinLevels([inner = new Map(), ...outer]: Points[]): Points {
  for (const level of outer) {
    let label = ''
    for (const [at, text] of inner) inner.set(at, `${(label = level.get(at) ?? label)} ${text}`)
  }
  return inner
}

function tableOf(series: Series[], corner: string): Block {
  const places = [...new Set(series.flatMap(({ values }) => [...values.keys()]))].sort(
    (a, b) => a - b,
  )
  const rows = [
    [corner, ...series.map(({ name }) => name)],
    ...places.map((at) => [
      series[0]?.categories.get(at) ?? String(at + 1),
      ...series.map(({ values }) => values.get(at) ?? ''),
    ]),
  ]
  return {
    kind: 'table',
    headerRows: 1,
    rows: rows.map((row) => row.map((text) => ({ runs: [{ text }] }))),
  }
}
