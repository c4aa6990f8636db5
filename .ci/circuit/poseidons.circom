pragma circom 2.1.1;

include "circomlib/circuits/poseidon.circom";

// circomlib's Poseidon at its least, its usual and its greatest width, and PoseidonEx.
template Poseidons() {
    signal input x[16];
    signal output ofOne;
    signal output ofTwo;
    signal output ofSixteen;
    signal output wholeState[4];

    ofOne <== Poseidon(1)([x[0]]);
    ofTwo <== Poseidon(2)([x[0], x[1]]);
    ofSixteen <== Poseidon(16)(x);
    wholeState <== PoseidonEx(3, 4)(inputs <== [x[1], x[2], x[3]], initialState <== x[0]);
}

component main = Poseidons();
