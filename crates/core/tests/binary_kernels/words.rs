//! The machine against integers.

use seastack_core::binary::{Instruction, Kernels, Line, Machine, Operand, Operation};

use crate::{Values, bit};

fn word<'a>(lines: impl IntoIterator<Item = &'a Line>, instance: usize) -> u64 {
    lines.into_iter().enumerate().map(|(place, line)| u64::from(bit(line, instance)) << place).sum()
}

#[test]
fn every_operation_gives_its_word_and_its_gates() {
    for (kernels, bits) in Kernels::available().flat_map(|it| [(it, 32), (it, 64)]) {
        let (mut values, ones) = (Values(bits as u64), u64::MAX >> (64 - bits));
        let (mut inputs, active) = (values.lines(2 * bits), values.lines(1)[0]);
        // Instance 0 carries all the way.
        inputs.iter_mut().for_each(|line| line.0[0] |= 1);
        let (left, right) =
            (Operand { slot: 2, rotation: 7 }, Operand { slot: 0, rotation: bits as u32 - 1 });
        for operation in [
            Operation::Input(1),
            Operation::Constant(0x8000_0001_8765_4321 & ones),
            Operation::Xor(left, right),
            Operation::Xor3(left, right, Operand { rotation: 0, ..left }),
            Operation::Shift(left, 5),
            Operation::And(left, right),
            Operation::Add(left, right),
        ] {
            let program = [(Operation::Input(0), 2), (Operation::Input(1), 0), (operation, 1)];
            let program = program.map(|(operation, slot)| Instruction { operation, slot });
            let [mut a, mut b, mut products, mut alone] =
                [0; 4].map(|_| vec![Line::ZERO; 3 * bits]);
            let mut machine = Machine::new(kernels, bits, 3);
            let gates =
                machine.run(&program, (&inputs, &active), Some([&mut a, &mut b]), &mut products);
            assert_eq!(gates, 2 * bits + operation.gates(bits));
            Machine::new(kernels, bits, 3).run(&program, (&inputs, &active), None, &mut alone);
            assert!(alone == products && products[..2 * bits] == inputs);

            for instance in 0..512 {
                let [first, second] =
                    [0, bits].map(|start| word(&inputs[start..][..bits], instance));
                let rotated = |value: u64, by: usize| (value >> by | value << (bits - by)) & ones;
                let (x, y) = (rotated(first, 7), rotated(second, bits - 1));
                let carries = x.wrapping_add(y) ^ x ^ y;
                let (result, factors) = match operation {
                    Operation::Input(_) => (second, [second; 2]),
                    Operation::Constant(value) => {
                        (value * u64::from(bit(&active, instance)), [0; 2])
                    }
                    Operation::Xor(..) => (x ^ y, [0; 2]),
                    Operation::Xor3(..) => (x ^ y ^ first, [0; 2]),
                    Operation::Shift(..) => (x >> 5, [0; 2]),
                    Operation::And(..) => (x & y, [x, y]),
                    Operation::Add(..) => {
                        (x.wrapping_add(y) & ones, [x, y].map(|it| (it ^ carries) & ones >> 1))
                    }
                };
                let found = [&a, &b, &products].map(|it| word(&it[2 * bits..], instance));
                assert_eq!(
                    found,
                    [factors[0], factors[1], factors[0] & factors[1]],
                    "{operation:?} on {kernels:?}"
                );
                let found = word(machine.word(Operand { slot: 1, rotation: 3 }), instance);
                assert_eq!(found, rotated(result, 3), "{operation:?} on {kernels:?}");
            }
        }
    }
}
