pragma circom 2.1.5;

include "circomlib/circuits/poseidon.circom";
include "circomlib/circuits/switcher.circom";

// The root above a leaf of a binary tree of fixed depth.
template FixedRoot(depth) {
    signal input leaf, pathIndices[depth], siblings[depth];
    signal output root;

    signal node[depth + 1], left[depth], right[depth];
    node[0] <== leaf;
    for (var level = 0; level < depth; level++) {
        pathIndices[level] * (1 - pathIndices[level]) === 0;
        (left[level], right[level]) <== Switcher()(sel <== pathIndices[level], L <== node[level], R <== siblings[level]);
        node[level + 1] <== Poseidon(2)([left[level], right[level]]);
    }
    root <== node[depth];
}

component main = FixedRoot(4);
