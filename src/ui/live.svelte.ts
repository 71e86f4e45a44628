import type { Observable } from '../jobs/observable';

/** The same object, but whatever reads it is worked out again when it changes. */
export function live<Target extends Observable>(target: Target): Target {
  let changes = 0;
  let seen = $state(changes);
  target.subscribe(() => (seen = ++changes));
  return new Proxy(target, {
    get(_, key) {
      const [value] = [Reflect.get(target, key), seen] as unknown[];
      return typeof value === 'function' ? (value.bind(target) as unknown) : value;
    },
  });
}
