pragma circom 2.1.5;

include "@zk-kit/binary-merkle-root.circom/src/binary-merkle-root.circom";

// The membership check of Semaphore v4.
component main = BinaryMerkleRoot(10);
