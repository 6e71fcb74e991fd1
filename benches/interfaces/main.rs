//! The real binary through each interface, beside a baseline from the same run. Linux only.
//!
//!     cargo bench --bench interfaces [-- SECTION...]

mod batches;
mod grading;
mod latency;
mod measure;
#[path = "../../tests/support/mod.rs"]
mod support;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let named: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wanted = |section: &str| named.is_empty() || named.iter().any(|name| name == section);
    if wanted("forms") {
        batches::forms().await;
    }
    if wanted("scaling") {
        batches::scaling().await;
    }
    if wanted("grading") {
        grading::contest().await;
    }
    if wanted("latency") {
        latency::idle().await;
        latency::grade_one().await;
        latency::under_load();
    }
}
