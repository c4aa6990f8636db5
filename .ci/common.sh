# What the checks share. Sourced, from the root of the repository.

# Rust with the standard libraries of other targets. This is also the minimum version.
minimum_rust=1.94.0
cache=${XDG_CACHE_HOME:-$HOME/.cache}/seastack
toolchain=$cache/rust-$minimum_rust
guest=$cache/guest
cuda=$cache/cuda-13.0/nvidia/cu13
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Runs its arguments side by side, as most builds wait on one crate, and fails if any does.
together() {
    local pids=() failed=0 index logs
    logs=$(mktemp -d)
    for job in "$@"; do
        bash -euo pipefail -c "PS4='+ at \$SECONDS s: '; set -x; $job; : done" &>"$logs/${#pids[@]}" &
        pids+=($!)
    done
    for index in "${!pids[@]}"; do
        wait "${pids[index]}" || failed=1
        cat "$logs/$index"
    done
    rm -r "$logs"
    return $failed
}

# Usage: snapshot FOLDER. Makes a repository of the files as they are now, committed or not.
snapshot() {
    git init --quiet "$1"
    git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -xC "$1"
    git -C "$1" add --all
    git -C "$1" -c user.name=ci -c user.email=ci@localhost commit --quiet --message snapshot
}

# Usage: install_cuda VERSION PACKAGE... Adds NVIDIA's own wheels to $cuda.
install_cuda() {
    local package
    for package in "${@:2}"; do
        [[ -e $cuda/$package.installed ]] && continue
        python3 -m pip download --quiet --no-deps --dest "$cuda/wheel" "$package==$1.*"
        python3 -m zipfile --extract "$cuda"/wheel/*.whl "$cuda/../.."
        rm -r "$cuda/wheel"
        touch "$cuda/$package.installed"
    done
    find "$cuda" -path '*/bin/*' -type f -exec chmod +x {} +
}

# Cargo of the minimum version, in a folder of its own so that neither spoils the other's builds.
minimum_cargo() {
    [[ -x $toolchain/bin/cargo ]] || fail "run .ci/install first"
    PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$target/minimum cargo "$@"
}

# Usage: build_test NAME CARGO [ARGUMENT...]. Builds that test, and prints its path.
build_test() {
    "${@:2}" --locked --test "$1" --no-run --message-format json-render-diagnostics |
        sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' | grep .
}

# The emulated test, or the one named $2, in release mode for the target $1. There the reference is linked, but never runs.
cross_build_test() {
    build_test "${2:-emulated}" minimum_cargo test -p seastack-core --release --target "$1" \
        --config 'profile.release.package."*".opt-level=0' \
        --config 'profile.release.package.seastack-reference.opt-level=0'
}

# Sets $native to this machine's build of the test, and $tape to the cases that it records.
record_tape() {
    native=$(build_test emulated cargo test --workspace)
    tape=$target/emulated.tape
    if [[ ! $tape -nt $native ]]; then
        SEASTACK_TAPE=$tape.new "$native" --ignored --exact record
        mv "$tape.new" "$tape"
    fi
}

# Usage: expect OUTPUT BACKEND MULTIPLIER. The test prints this only once all its cases have passed.
expect() {
    grep -qx "$2 with $3 matches the reference" <<<"$1" || fail "$2 with $3 did not pass"
}

# Usage: expect_binary OUTPUT KERNELS. The test of the binary fields ran those kernels, and passed.
expect_binary() {
    grep -qx "the best binary kernels are $2" <<<"$1" && grep -q '^test result: ok' <<<"${1#*the best binary kernels}" ||
        fail "the binary kernels $2 did not pass"
}
