import { accentColours } from '../../lib/server/accent.ts'
import { pageOptions } from '../../lib/server/dispatch.ts'
import { pageText } from '../_server/page-text.ts'
import { addChatButton, type ButtonOptions } from './chat-button.ts'

/** The script that puts a chat button on another site. */
export async function GET({ headers }: Request): Promise<Response> {
  const { title = '', accentColor = '#0b6e66' } = pageOptions(headers).uiConfig
  const { t, locale } = await pageText(headers)
  const options: ButtonOptions = {
    title,
    locale,
    openLabel: t('Open the chat'),
    closeLabel: t('Close the chat'),
    ...accentColours(accentColor, 'light'),
  }
  return new Response(`(${addChatButton})(${JSON.stringify(options)})`, {
    headers: {
      'Content-Type': 'text/javascript; charset=utf-8',
      'X-Content-Type-Options': 'nosniff',
      'Cache-Control': 'max-age=300',
      Vary: 'Accept-Language',
    },
  })
}
