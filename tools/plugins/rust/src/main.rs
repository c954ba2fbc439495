//! Writes the Rust stubs for a descriptor set: `soma-generate DESCRIPTORS FOLDER`.

use prost::Message;
use std::{env, error::Error, fs};
use tonic_prost_build::FileDescriptorSet;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, descriptors, folder] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: soma-generate DESCRIPTORS FOLDER".into());
    };
    let files = FileDescriptorSet::decode(&fs::read(descriptors)?[..])?;
    tonic_prost_build::configure()
        .emit_rerun_if_changed(false)
        .include_file("lib.rs")
        .out_dir(folder)
        .compile_fds(files)?;
    Ok(())
}
