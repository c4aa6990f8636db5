//! The guide's code is the example's, and the example runs.

#[path = "../../examples/drop_in.rs"]
mod example;

#[test]
fn the_example_proves_and_the_guide_quotes_it() {
    example::main().unwrap();
    let (example, guide) =
        (include_str!("../../examples/drop_in.rs"), include_str!("../../../../docs/plonky3.md"));
    let quoted: Vec<_> =
        guide.split("```rust,ignore\n").skip(1).map(|it| it.split("```").next().unwrap()).collect();
    assert!(!quoted.is_empty());
    for line in quoted.concat().lines() {
        assert!(example.contains(line), "the example lacks {line:?}");
    }
}
