//! Times a stock prover and the same with Seastack inside, in turns, by the provers' own `tracing` spans.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tracing::{Subscriber, span};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

const TURNS: usize = 3;

/// The names of the spans to count, which must not nest, and their time so far.
static STAGES: Mutex<(&[&str], Duration)> = Mutex::new((&[], Duration::ZERO));

struct Clock;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Clock {
    fn on_new_span(&self, _: &span::Attributes<'_>, id: &span::Id, context: Context<'_, S>) {
        let span = context.span(id).expect("it is new");
        span.extensions_mut().insert(Instant::now());
    }

    fn on_close(&self, id: span::Id, context: Context<'_, S>) {
        let (span, (names, total)) =
            (context.span(&id).expect("it is open"), &mut *STAGES.lock().unwrap());
        if names.contains(&span.name()) {
            *total += span.extensions().get::<Instant>().expect("it was stored").elapsed();
        }
    }
}

/// Prints the head of the table, and starts the clock.
pub fn start() {
    tracing::subscriber::set_global_default(Registry::default().with(Clock))
        .expect("it is the first");
    println!(
        "| Proof | Stages, stock | With Seastack | Ratio | Whole, stock | With Seastack | Ratio |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
}

/// Prints a row of medians, in seconds. `verify` must accept every proof of either prover.
pub fn compare<P>(
    title: &str,
    stages: &'static [&'static str],
    provers: [&dyn Fn() -> P; 2],
    verify: impl Fn(P),
) {
    let mut times: [[Vec<f64>; 2]; 2] = Default::default();
    for _ in 0..TURNS {
        for (side, prove) in provers.iter().enumerate() {
            *STAGES.lock().unwrap() = (stages, Duration::ZERO);
            let (start, proof) = (Instant::now(), prove());
            times[1][side].push(start.elapsed().as_secs_f64());
            let staged = STAGES.lock().unwrap().1;
            assert!(!staged.is_zero(), "no span has one of the names {stages:?}");
            times[0][side].push(staged.as_secs_f64());
            verify(proof);
        }
    }
    print!("| {title} |");
    for sides in times {
        let [stock, ours] = sides.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[TURNS / 2]
        });
        print!(" {stock:.2} | {ours:.2} | {:.1} |", stock / ours);
    }
    println!();
}

/// Prints a row with the fastest of several turns for each side, in milliseconds.
pub fn race(title: &str, sides: [&dyn Fn(); 2]) {
    let mut best = [f64::MAX; 2];
    for side in (0..2).cycle().take(6 * TURNS) {
        let start = Instant::now();
        sides[side]();
        best[side] = best[side].min(1e3 * start.elapsed().as_secs_f64());
    }
    println!("| {title} | {:.1} | {:.1} | {:.2} |", best[0], best[1], best[0] / best[1]);
}
