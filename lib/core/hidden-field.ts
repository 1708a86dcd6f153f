import { globalSlot } from './global-slot.ts'

/** A value that objects carry where no copy, comparison or JSON sees it. */
export interface HiddenField<Value> {
  /** Once for each object. */
  add(object: object, value: Value): void
  get(object: object): Value | undefined
}

/** A subclass puts its private fields on whatever this constructor returns. */
class Adopting {
  constructor(object: object) {
    return object
  }
}

/** It is a private field, which is several times faster to add than a hidden property or an entry of a WeakMap. */
export function hiddenField<Value>(name: string): HiddenField<Value> {
  return globalSlot(name, () => {
    class Field extends Adopting {
      readonly #value: Value

      constructor(object: object, value: Value) {
        super(object)
        this.#value = value
      }

      static readonly get = (object: object): Value | undefined =>
        #value in object ? object.#value : undefined
    }
    return { add: (object, value) => void new Field(object, value), get: Field.get }
  })
}
