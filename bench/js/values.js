/** Integers of four limbs from SplitMix64, each limb under `mask`. */
export function values(count, mask = (1n << 61n) - 1n) {
  const mix = (x, shift, factor) => BigInt.asUintN(64, (x ^ (x >> shift)) * factor);
  const limb = (index) => {
    const x = BigInt.asUintN(64, BigInt(index + 1) * 0x9e3779b97f4a7c15n);
    return mask & mix(mix(mix(x, 30n, 0xbf58476d1ce4e5b9n), 27n, 0x94d049bb133111ebn), 31n, 1n);
  };
  return Array.from({ length: count }, (_, at) => [3, 2, 1, 0].reduce((sum, it) => (sum << 64n) | limb(4 * at + it), 0n));
}
