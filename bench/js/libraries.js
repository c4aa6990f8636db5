// Loads either library, with bigints in and out.

export async function load(isPeer) {
  if (!isPeer) {
    const { hash, LeanIMT } = await import("seastack");
    return { hash: (pair) => hash("circom", pair), root: (leaves) => new LeanIMT(leaves).root };
  }
  const [{ buildPoseidon }, { LeanIMT }] = await Promise.all([import("circomlibjs"), import("@zk-kit/lean-imt")]);
  const poseidon = await buildPoseidon();
  // Its nodes stay in the peer's own form, which saves it two conversions for each.
  const tree = (leaves) => new LeanIMT((a, b) => poseidon([a, b]), leaves.map((leaf) => poseidon.F.e(leaf)));
  return { hash: (pair) => poseidon.F.toObject(poseidon(pair)), root: (leaves) => poseidon.F.toObject(tree(leaves).root) };
}
