import type { Block } from '../../blocks.ts'
import { oneLine } from '../../rendering/render-runs.ts'
import { chartBlocks, joinLevels, type Points, type Series } from '../chart.ts'
import { childOf, childrenOf, type Element, findAll, textOf, valueAt } from '../markup.ts'
import { NumberFormat } from '../sheets/number-format.ts'

export function readChart(space: Element): Block[] {
  const [chart] = findAll(space, 'chart')
  const startsIn1904 = /^(1|true)$/.test(findAll(space, 'date1904')[0]?.attributes.val ?? '')
  const pointsOf = (source: Element | undefined): Points => readPoints(source, startsIn1904)
  const [categoryTitle, ...valueTitles] = findAll(chart, 'catAx', 'dateAx', 'valAx', 'axis').map(
    (axis) => titleOf(childOf(axis, 'title')),
  )

  const series = findAll(chart, 'ser', 'series').map((each): Series => {
    // The chart types since Office 2016 keep their data apart from their series.
    const data = findAll(space, 'chartData')
      .flatMap((all) => childrenOf(all, 'data'))
      .find(({ attributes }) => attributes.id === valueAt(each, 'dataId'))
    return {
      name: titleOf(childOf(each, 'tx')),
      categories: pointsOf(
        childOf(each, 'cat') ?? childOf(each, 'xVal') ?? childOf(data, 'strDim'),
      ),
      values: pointsOf(childOf(each, 'val') ?? childOf(each, 'yVal') ?? childOf(data, 'numDim')),
      sizes: pointsOf(childOf(each, 'bubbleSize')),
    }
  })
  return chartBlocks({
    titles: [titleOf(childOf(chart, 'title')), ...valueTitles],
    categoryTitle,
    isScatter: findAll(chart, 'xVal').length > 0,
    series,
  })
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
  const points = (first ? levels : [source]).map(
    (level): Points =>
      new Map(
        findAll(level, 'pt').map((point) => {
          const text = textOf(point).trim()
          const isNumber = format && text !== '' && Number.isFinite(Number(text))
          return [Number(point.attributes.idx), isNumber ? format.show(Number(text)) : text]
        }),
      ),
  )
  return joinLevels(points)
}
