//! Messages and gRPC services of a Soma hub, and the signing of envelopes.

pub mod signing;

include!("generated/lib.rs");
