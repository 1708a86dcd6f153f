import { type Block, paragraph } from '../../blocks.ts'
import { oneLine } from '../../render-runs.ts'
import { childOf, childrenOf, type Element, findAll, textOf, valueAt } from '../markup.ts'
import { NumberFormat } from '../sheets/number-format.ts'

/** The values of one column, by their place in it. */
type Points = Map<number, string>

interface Series {
  name: string
  categories: Points
  values: Points
}

/** A chart as its title and a table: a row for each category, and a column for each series. */
export function chartBlocks(space: Element): Block[] {
  const [chart] = findAll(space, 'chart')
  const startsIn1904 = /^(1|true)$/.test(findAll(space, 'date1904')[0]?.attributes.val ?? '')
  const pointsOf = (source: Element | undefined): Points => readPoints(source, startsIn1904)
  const axisTitles = findAll(chart, 'catAx', 'dateAx', 'valAx', 'axis').map((axis) =>
    titleOf(childOf(axis, 'title')),
  )

  const series = findAll(chart, 'ser', 'series').flatMap((each, index): Series[] => {
    // The chart types since Office 2016 keep their data apart from their series.
    const data = findAll(space, 'chartData')
      .flatMap((all) => childrenOf(all, 'data'))
      .find(({ attributes }) => attributes.id === valueAt(each, 'dataId'))
    const name = titleOf(childOf(each, 'tx')) || `Series ${index + 1}`
    const categories = pointsOf(
      childOf(each, 'cat') ?? childOf(each, 'xVal') ?? childOf(data, 'strDim'),
    )
    const values = pointsOf(
      childOf(each, 'val') ?? childOf(each, 'yVal') ?? childOf(data, 'numDim'),
    )
    const sizes = pointsOf(childOf(each, 'bubbleSize'))
    return [
      { name, categories, values },
      { name: `${name} size`, categories, values: sizes },
    ].filter(({ values }) => values.size > 0)
  })

  // The series of a scatter chart may each have x values of their own.
  const tables = new Map<string, Series[]>()
  for (const each of series) {
    const key = JSON.stringify([
      ...(each.categories.size > 0 ? each : (series[0] ?? each)).categories,
    ])
    tables.set(key, [...(tables.get(key) ?? []), each])
  }
  const [categoryTitle, ...valueTitles] = axisTitles
  const captions = [titleOf(childOf(chart, 'title')), ...valueTitles].filter(Boolean)
  return [
    ...captions.map(paragraph),
    ...[...tables.values()].map((group) =>
      tableOf(group, categoryTitle || (findAll(chart, 'xVal').length > 0 ? 'x' : 'Category')),
    ),
  ]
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

function titleOf(title: Element | undefined): string {
  const lines = findAll(title, 'p', 'v').map((line) =>
    line.name === 'v' ? textOf(line) : findAll(line, 't').map(textOf).join(''),
  )
  return oneLine([...new Set(lines)].join(' '))
}

function readPoints(source: Element | undefined, startsIn1904: boolean): Points {
  const levels = findAll(source, 'lvl')
  const [first] = levels
  const code = textOf(findAll(source, 'formatCode')[0]) || first?.attributes.formatCode
  const format = code === undefined ? undefined : new NumberFormat(code, startsIn1904)
  const [inner = new Map<number, string>(), ...outer] = (first ? levels : [source]).map(
    (level): Points =>
      new Map(
        findAll(level, 'pt').map((point) => {
          const text = textOf(point).trim()
          const isNumber = format && text !== '' && Number.isFinite(Number(text))
          return [Number(point.attributes.idx), isNumber ? format.show(Number(text)) : text]
        }),
      ),
  )
  // An outer category, such as a year over its quarters, is stored only where it starts.
  for (const level of outer) {
    let label = ''
    for (const [at, text] of inner) inner.set(at, `${(label = level.get(at) ?? label)} ${text}`)
  }
  return inner
}
