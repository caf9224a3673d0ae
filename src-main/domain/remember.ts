/**
 * Gives `compute` with its results kept. Once their sizes add up to more than `most`, all but the newest are
 * forgotten, which costs less than keeping an order of use.
 */
export function remember<Key, Value>(
  compute: (key: Key) => Value,
  most = Infinity,
  sizeOf: (value: Value, key: Key) => number = () => 1,
): (key: Key) => Value {
  const known = new Map<Key, Value>();
  let size = 0;
  return (key) => {
    const kept = known.get(key);
    if (kept !== undefined || known.has(key)) return kept as Value;
    const value = compute(key);
    size += sizeOf(value, key);
    if (size > most) {
      known.clear();
      size = sizeOf(value, key);
    }
    known.set(key, value);
    return value;
  };
}
