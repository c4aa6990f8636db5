pragma circom 2.1.5;

include "circomlib/circuits/smt/smtverifier.circom";

component main {public [root, key]} = SMTVerifier(10);
