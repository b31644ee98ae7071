// Unpacks each node's cluster, as wire.py packs it.

import { bit } from "./dom.js";

export function unpackClusters({ row, copied, which, listed }, count) {
  // The ranks, then a 0 for the nodes that are alone, then the listed ranks: each node copies one of them.
  const all = new Uint32Array(count + 1 + listed.length);
  all.set(listed, count + 1);
  for (let i = 0, next = count; i < count; i++) {
    const near = bit(copied, i), second = bit(which, i), far = 1 - near;
    next += far & second;
    all[i] = all[near * (i - row + second * (row - 1)) + far * (count + second * (next - count))];
  }
  return all.subarray(0, count);
}
