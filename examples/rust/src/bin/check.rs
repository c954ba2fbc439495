//! For each line of input, an Envelope in base64, prints whether it verifies and its canonical form.

use base64::prelude::*;
use prost::Message;
use soma_protocol::signing::{Result, canonical, verify};
use soma_protocol::soma::v1::Envelope;

fn main() -> Result<()> {
    for line in std::io::stdin().lines() {
        let envelope = Envelope::decode(&BASE64_STANDARD.decode(line?)?[..])?;
        let form = String::from_utf8(canonical(&envelope)?)?;
        println!("{} {form}", verify(&envelope));
    }
    Ok(())
}
