import { expect, test } from 'vitest'
import { parseText } from '../../fixtures/parse.ts'

const fonts = String.raw`{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial Cyr;}{\f2\fcharset2{\*\panose 05}Symbol;}{\f3\fcharset128 Gothic;}}`
const rtf = (body: string) => String.raw`{\rtf1\ansi\deff0${fonts}${body}}`

test.each([
  ['café in UTF-8', 'café in UTF-8'],
  [String.raw`caf\'e9 \{1\}\\ \f1\'c4\'e0 {\f2 m}{\f3\'93\'8c}`, 'café {1}\\ Да µ東'],
  [String.raw`\u8364\'80 5 {\uc2\u26481\'93\'8cx}{\uc0\u-10179\u-8704 !}`, '€ 5 東x😀!'],
  [
    String.raw`10\super 6\nosupersub  and {\strike 30}60{\v hidden}{\deleted gone}`,
    '10⁶ and ~~30~~ 60',
  ],
  [String.raw`{\*\unknown no}{\info{\title no}}{\pict\bin3 }}}}yes`, 'yes'],
  [
    String.raw`{\field{\*\fldinst{FORMCHECKBOX}{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}} Yes`,
    '☒ Yes',
  ],
  [String.raw`{\field{\*\fldinst SYMBOL 163 \\f "Symbol"}{\fldrslt\f2}} 8`, '≤ 8'],
  [String.raw`Claim{\super\chftn}{\footnote\pard Note}.\par Next`, 'Claim.\n\nNote\n\nNext'],
  [
    String.raw`\trowd\cellx1000\cellx2000\intbl A\cell B\cell\row\trowd\clmgf\cellx1000\clmrg\cellx2000\intbl c\cell\cell\row\trowd\cellx1000\cellx2000 d\cell e\cell\row\pard End`,
    'A | B\nc |\nd | e\n\nEnd',
  ],
])('%s reads as %j', async (body, shown) => {
  expect(await parseText('a.rtf', rtf(body))).toBe(shown)
})

test('a file that is cut short inside a group, or nested without end, is refused', async () => {
  for (const file of [rtf('{text').slice(0, -1), rtf('{'.repeat(10_000))]) {
    await expect(parseText('a.rtf', file)).rejects.toMatchObject({ code: 'corrupt' })
  }
})
