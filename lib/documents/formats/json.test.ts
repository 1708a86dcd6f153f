import { expect, test } from 'vitest'
import { renderParts } from '../rendering/render.ts'
import { readJson, readJsonTables } from './json.ts'

const textsOf = (source: string): string[] =>
  renderParts(readJson(source)).flatMap(({ text }) => text || [])

test.each(
  Object.entries({
    'a list': '[{"a":1},{"a":"x,]"}]',
    'JSON Lines': '{"a":1}\n\n{"a":"x,]"}\n',
    'values one after another': '{\n"a":1\n}{\n"a":"x,]"\n}',
    'a wrapped list': '{"data":{"items":[{"a":1},{"a":"x,]"}]}}',
    'comments, trailing commas and NaN': '// export\n[{"a":1,"b":NaN,}, /* next */ {"a":"x,]"},]',
  }),
)('%s gives a document for each record', (_, source) => {
  expect(textsOf(source)).toEqual(['a: 1', 'a: x,]'])
})

test('nested fields keep their path, and long ids keep their digits', () => {
  const source =
    '[{"id":12345678901234567891,"product":{"url":"http://a/b","tags":["x","y"],"parts":[{"n":1}]}}]'
  expect(textsOf(source)).toEqual([
    'id: 12345678901234567891\nproduct.url: http://a/b\nproduct.tags: x, y\nproduct.parts.1.n: 1',
  ])
})

test('fields beside a list of records are not lost', () => {
  expect(textsOf('{"shop":"Fern","items":[{"a":1}]}')).toEqual(['shop: Fern', 'a: 1'])
})

test('broken JSON is refused with its line', () => {
  expect(() => readJson('{"a":1}\n{"a":2}\n{"a":3 "b":4}')).toThrow(/line 3/)
  expect(() => readJson('[\n{"a":1},\n{"a":"cut')).toThrow(/not valid/)
})

test.each([
  '[{"key":"x","n":1},{"key":"y","n":2}]',
  '[["key","n"],["x",1],["y",2]]',
  '{"x":{"n":1},"y":{"n":2}}',
])('%s is a table', (source) => {
  expect(readJsonTables(source)).toMatchObject([
    {
      columns: ['key', 'n'],
      rows: [
        ['x', 1],
        ['y', 2],
      ],
    },
  ])
})
