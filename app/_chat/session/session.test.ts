import { expect, test, vi } from 'vitest'
import { remember } from '../browser-storage.ts'
import { draftKey, setDraft } from '../canvas/drafts.ts'
import { signOut } from './session.ts'

/** As in a browser, its items are its own properties. */
class ItemStorage {
  getItem(key: string) {
    return Reflect.get(this, key) ?? null
  }
  setItem(key: string, value: string) {
    Reflect.set(this, key, value)
  }
  removeItem(key: string) {
    Reflect.deleteProperty(this, key)
  }
}

test('signing out leaves the settings in the browser, and nothing that was typed', async () => {
  const areas = { localStorage: new ItemStorage(), sessionStorage: new ItemStorage() }
  const location = { assign() {} }
  const fetch = async () => Response.json({ url: '/' })
  for (const [name, value] of Object.entries({ ...areas, window: areas, location, fetch })) {
    vi.stubGlobal(name, value)
  }
  remember('localStorage', 'theme', 'dark')
  setDraft(draftKey('chat', 'memo'), { baseId: '1', baseText: '', text: 'Salaries' })

  await signOut()
  expect(JSON.stringify(areas)).toBe(
    '{"localStorage":{"flowhost.theme":"dark"},"sessionStorage":{}}',
  )
})
